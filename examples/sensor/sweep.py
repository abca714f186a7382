"""Sweeps the thermometer through `picpy rpc`, and writes sweep.csv. In this folder: python3 sweep.py

This runs on the computer, not on the chip. With PICPY_PORT set it uses that board.
"""

import csv
import json
import shutil
import subprocess
from typing import Any


class Chip:
    def __init__(self) -> None:
        command = [shutil.which("picpy") or "picpy", "rpc"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.count = 0

    def ask(self, method: str, *params: object) -> Any:
        self.count += 1
        request = {"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        for line in self.process.stdout or []:
            reply = json.loads(line)
            # What has no id is a notification, such as the chip's output.
            if reply.get("id") != self.count:
                continue
            if "error" in reply:
                raise RuntimeError(reply["error"]["message"])
            return reply["result"]
        raise RuntimeError("picpy rpc has ended")


chip = Chip()
with chip.process, open("sweep.csv", "w", newline="") as file:
    target = chip.ask("open", "thermometer.py")["target"]
    table = csv.writer(file, lineterminator="\n")
    table.writerow(["reading", "converted", "measured"])
    readings = range(0, 301, 20)
    for reading in readings:
        if target == "sim":
            chip.ask("drive", "AN0", {"volts": 5 * (reading + 0.25) / 1024})
        table.writerow([reading, chip.ask("call", "tenths_at", reading), chip.ask("call", "measure")])
print(f"{len(readings)} rows from {target}")
