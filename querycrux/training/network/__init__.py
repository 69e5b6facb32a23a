"""The networks in torch: their training, and their export for ONNX Runtime."""
