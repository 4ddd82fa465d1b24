"""The game as shapes, which both the debugger and the game's own window draw."""

import math

from rules import HEIGHT, HIVE_RADIUS, HIVE_X, HIVE_Y, WAVES, WIDTH, Body, Game, Meadow, Mood, Phase

from tickscope import Scene

HONEY, WAX, DARK, WHITE = 0xFFB627, 0x6B4A1E, 0x1E1A16, 0xFFF8E7
PETALS = [0xF7F3E3, 0xF29CA3, 0xB8A1E3]
CELL = 13.5
# The cells of the comb, from its centre outwards.
COMB = sorted(
    ((CELL * 1.8 * (q + r / 2), CELL * 1.56 * r) for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2),
    key=lambda at: round(math.hypot(*at)),
)


def draw(meadow: Meadow, scene: Scene, game: Game) -> None:
    scene.background(0x17301F)
    scene.camera((WIDTH / 2, HEIGHT / 2), (WIDTH, HEIGHT))
    draw_grass(scene)
    draw_hive(scene, meadow.honey)
    for sting in meadow.stings:
        scene.line([along(sting, -12), along(sting, 4)], 3, WHITE)
    for index, wasp in enumerate(meadow.wasps):
        with scene.entity(f"wasps[{index}]", (wasp.x, wasp.y)):
            draw_insect(scene, wasp, 11 if wasp.is_hornet else 8, 0xE4572E if wasp.is_hornet else 0xD9E04A, game.tick)
            if wasp.mood is Mood.Fleeing:
                scene.circle(along(wasp, 19), 6, HONEY)
    with scene.entity("bee", (meadow.bee.x, meadow.bee.y)):
        draw_insect(scene, meadow.bee, 13, HONEY, game.tick)
    scene.text((100, 28), 24, f"Wave {meadow.wave} of {WAVES}", WHITE)
    scene.text((WIDTH - 90, 28), 24, f"Score {meadow.score}", WHITE)
    if meadow.phase is not Phase.Playing:
        verdict = "The hive is safe" if meadow.phase is Phase.Won else "The honey is gone"
        scene.text((WIDTH / 2, 150), 52, verdict, WHITE)
    scene.status("Arrows fly, Space stings")


def draw_grass(scene: Scene) -> None:
    scene.rect((0, 0), (WIDTH, HEIGHT), 0x2F5D3A)
    scene.circle((HIVE_X, HIVE_Y), 250, 0x356842)
    scene.circle((HIVE_X, HIVE_Y), 150, 0x3C734A)
    for index in range(36):
        x, y = 20 + index * 0.7549 % 1 * (WIDTH - 40), 60 + index * 0.5698 % 1 * (HEIGHT - 100)
        for dx, dy in ((-4, 0), (4, 0), (0, -4), (0, 4)):
            scene.circle((x + dx, y + dy), 3, PETALS[index % len(PETALS)])
        scene.circle((x, y), 2.5, HONEY)


def draw_hive(scene: Scene, honey: int) -> None:
    scene.circle((HIVE_X, HIVE_Y), HIVE_RADIUS + 5, 0x3B2812)
    angles = [math.tau * (corner + 0.5) / 6 for corner in range(6)]
    for index, (x, y) in enumerate(COMB):
        corners = [(HIVE_X + x + 12.5 * math.cos(angle), HIVE_Y + y + 12.5 * math.sin(angle)) for angle in angles]
        scene.polygon(corners, HONEY if index < honey else WAX)


def draw_insect(scene: Scene, body: Body, size: float, color: int, tick: int) -> None:
    spread = size * (1.1 if tick % 6 < 3 else 0.85)
    for side in (-spread, spread):
        scene.circle(along(body, 0, side), size * 0.75, (230, 245, 255, 170))
    scene.polygon([along(body, -size * 2.2), along(body, -size, size / 2), along(body, -size, -size / 2)], DARK)
    scene.circle(along(body, -size / 2), size, color)
    for stripe in (-size * 0.9, -size * 0.2):
        scene.line([along(body, stripe, -size * 0.9), along(body, stripe, size * 0.9)], size / 3.5, DARK)
    scene.circle(along(body, size * 0.8), size * 0.65, DARK)


def along(body: Body, ahead: float, aside: float = 0) -> tuple[float, float]:
    return body.x + body.dx * ahead - body.dy * aside, body.y + body.dy * ahead + body.dx * aside
