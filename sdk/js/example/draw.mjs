/** @import { Scene } from "tickscope" */
/** @import { Bat, Glade, State } from "./rules.mjs" */

const BAT_COLORS = { Roam: "#7d76b5", Hunt: "#f0607a", Dazed: "#8fd8e8" };
const FLASH_TICKS = 20;

/** @type {(scene: Scene, x: number, y: number, radius: number, color: string) => void} */
function glow(scene, x, y, radius, color) {
  for (const size of [4, 2.8, 1.8]) scene.circle(x, y, radius * size, `${color}1c`);
  scene.circle(x, y, radius, color);
}

/** @type {(scene: Scene, game: Glade) => void} */
function drawGlade(scene, { level: { width, height } }) {
  scene.rect(0, 0, width, height, "#111834");
  glow(scene, width - 90, 80, 18, "#c9d2f0");
  for (let star = 1; star <= 50; star++) {
    scene.circle((star * star * 37) % width, (star * 89) % (height - 100), 0.8, "#ffffff70");
  }
  for (let x = 24; x < width - 20; x += 31) {
    const top = height - 45 - ((x * 7) % 50);
    scene.polygon(
      [
        [x - 24, height],
        [x, top],
        [x + 24, height],
      ],
      x % 2 ? "#0d2a30" : "#0a2028",
    );
  }
}

/** @type {(scene: Scene, bat: Bat, tick: number) => void} */
function drawBat(scene, { x, y, id, mode }, tick) {
  const flap = mode === "Dazed" ? 5 : 6 * Math.sin(tick / 3 + id) - 2;
  for (const side of [-1, 1]) {
    scene.polygon(
      [
        [x, y - 2],
        [x + 13 * side, y + flap],
        [x + 3 * side, y + 4],
      ],
      BAT_COLORS[mode],
    );
  }
  scene.circle(x, y, 3.5, BAT_COLORS[mode]);
}

/** @type {(state: State, scene: Scene, game: Glade) => void} */
export function draw({ phase, score, player, bats, embers }, scene, game) {
  const { width, height, goal } = game.level;
  scene.background("#080b1a");
  scene.camera(0, 0, width, height);
  drawGlade(scene, game);

  embers.forEach(({ x, y }, index) => scene.entity(`embers[${index}]`, x, y, () => glow(scene, x, y, 3, "#ff9a3c")));
  for (const bat of bats) scene.entity(`bats[id=${bat.id}]`, bat.x, bat.y, () => drawBat(scene, bat, game.tick));
  scene.entity("player", player.x, player.y, () => {
    const fade = 1 - (game.tuning.flashRest - player.rest) / FLASH_TICKS;
    if (fade > 0) scene.circle(player.x, player.y, game.tuning.flashRadius, [240, 255, 170, 70 * fade]);
    glow(scene, player.x, player.y, 6, player.safe % 10 < 5 ? "#e8ff7a" : "#8a9a48");
  });

  for (let life = 0; life < player.lives; life++) scene.circle(18 + 16 * life, 18, 5, "#e8ff7a");
  scene.text(width / 2, 18, 16, `${score} / ${goal}`, "#ffd9a8");
  if (phase !== "Playing") scene.text(width / 2, height / 2, 40, phase === "Won" ? "Dawn!" : "Caught", "#ffffff");
  scene.status("Arrows fly, and Space flashes");
}
