"""Hive: keep the wasps from the honey. `python3 game.py` plays and records it; `tickscope --project .` debugs it."""

import picture
import rules

import tickscope

HIVE = tickscope.Spec(
    name="hive",
    create=rules.create,
    step=rules.step,
    draw=picture.draw,
    buttons={"sting": ["Space"]},
    axes={"x": (["Left", "A"], ["Right", "D"]), "y": (["Up", "W"], ["Down", "S"])},
    tuning=rules.Tuning(),
    ranges={"bee_speed": (1, 8), "wasp_speed": (0.2, 4), "hornet_chance": (0, 1)},
    help={"reload": "Ticks between two stings"},
    presets={"swarm": rules.Tuning(wasps_in_wave=30, wasp_speed=1.4)},
    id_fields=["id"],
)

if __name__ == "__main__":
    tickscope.play(HIVE)
