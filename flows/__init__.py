"""Prefect: when to retrain."""
