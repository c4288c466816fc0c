import os
import subprocess
import sys

# Stops short of loading the library, so that not even a failure reports anything.
SEEN_AT_IMPORT = """
import os, sys
def watch(event, details):
    if event == "import" and details[0] == "onnxruntime":
        os._exit(7 if os.environ.get("ORT_DISABLE_TELEMETRY") == "1" else 1)
sys.addaudithook(watch)
import sequela
sequela.extract_text("Rebels seized the airport.")
"""


def test_onnx_runtime_is_told_not_to_report_before_it_is_loaded():
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.run([sys.executable, "-c", SEEN_AT_IMPORT], env=environment).returncode == 7
