"""From files and text to frozen records. Nothing here knows the store."""

import os

# ONNX Runtime's releases report their use to Microsoft, under an identifier that they keep on disk. Only this switch
# stops all of that, and it must be set before the library is loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
