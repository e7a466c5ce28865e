"""Prints each alert, carrying on from where the last run stopped: monitor_drift.py ENGINE POSITION_FILE"""

import asyncio
import sys
from pathlib import Path

import sensewire


async def monitor(address: str, position: Path) -> None:
    after = int(position.read_text()) if position.exists() else 0
    async with sensewire.AsyncClient(address) as engine:
        async for event in engine.events(after):
            if event["kind"] == "alert":
                print(event["seq"], event["time"], ", ".join(event["words"]), event["cause"], flush=True)
                draft = position.with_suffix(".tmp")
                draft.write_text(str(event["seq"]))
                draft.replace(position)


asyncio.run(monitor(sys.argv[1], Path(sys.argv[2])))
