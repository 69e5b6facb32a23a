"""Query logs are private, so every library's reporting is switched off before it loads."""

import os


def switch_off() -> None:
    os.environ.update(
        DVC_NO_ANALYTICS="1",
        DO_NOT_TRACK="1",
        HF_HUB_DISABLE_TELEMETRY="1",
        ORT_DISABLE_TELEMETRY="1",
        PREFECT_SERVER_ANALYTICS_ENABLED="false",
    )
