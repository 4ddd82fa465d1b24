// Firefly: gather twelve embers before the bats catch you three times. A flash dazes the bats that are near.

/** @import { Definition, Game, Input } from "tickscope" */

/** @typedef {{ x: number, y: number }} Place */
/** @typedef {Place & { vx: number, vy: number }} Flyer */
/** @typedef {Flyer & { id: number, mode: "Roam" | "Hunt" | "Dazed", timer: number }} Bat */
/** @typedef {ReturnType<typeof newRound>} State */
/** @typedef {Game<typeof tuning, typeof level>} Glade */

const tuning = { thrust: 0.3, batSpeed: 1.6, sight: 90, flashRadius: 110, flashRest: 90 };
const level = { width: 640, height: 400, bats: 24, embers: 5, goal: 12 };

const DRAG = 0.9;
const REACH = 13;
const BAT_SPACING = 30;
const DAZED_TICKS = 120;
const SAFE_TICKS = 100;
const BANNER_TICKS = 120;

/** @type {(a: Place, b: Place) => number} */
const distance = (a, b) => Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));

/** @type {(game: Glade, stream: string) => Place} */
function randomPlace(game, stream) {
  const random = game.rng(stream);
  return { x: random.between(20, game.level.width - 20), y: random.between(40, game.level.height - 40) };
}

/** @param {Glade} game */
function newRound(game) {
  const { width, height, bats, embers } = game.level;
  /** @type {(id: number) => Bat} */
  const newBat = (id) => ({ id, ...randomPlace(game, "bats"), vx: 0, vy: 0, mode: "Roam", timer: 0 });
  return {
    phase: "Playing",
    banner: 0,
    score: 0,
    player: { x: width / 2, y: height / 2, vx: 0, vy: 0, lives: 3, safe: SAFE_TICKS, rest: 0 },
    bats: Array.from({ length: bats }, (_, id) => newBat(id)),
    embers: Array.from({ length: embers }, () => randomPlace(game, "embers")),
  };
}

/** @type {(flyer: Flyer, game: Glade) => void} */
function move(flyer, { level }) {
  if (flyer.x + flyer.vx < 0 || flyer.x + flyer.vx > level.width) flyer.vx = -flyer.vx;
  if (flyer.y + flyer.vy < 0 || flyer.y + flyer.vy > level.height) flyer.vy = -flyer.vy;
  flyer.x += flyer.vx;
  flyer.y += flyer.vy;
}

/** @type {(flyer: Flyer, target: Place, force: number) => void} */
function pull(flyer, target, force) {
  const gap = distance(flyer, target) || 1;
  flyer.vx += ((target.x - flyer.x) / gap) * force;
  flyer.vy += ((target.y - flyer.y) / gap) * force;
}

/** @type {(state: State, input: Input, game: Glade) => void} */
function fly({ player, bats }, input, game) {
  player.vx = player.vx * DRAG + input.axis("x") * game.tuning.thrust;
  player.vy = player.vy * DRAG + input.axis("y") * game.tuning.thrust;
  move(player, game);
  if (player.safe > 0) player.safe--;
  if (player.rest > 0) player.rest--;
  if (!input.held("flash") || player.rest > 0) return;

  player.rest = game.tuning.flashRest;
  game.visual.circle("probes", player.x, player.y, game.tuning.flashRadius, "flash");
  const dazed = bats.filter((bat) => distance(bat, player) < game.tuning.flashRadius);
  for (const bat of dazed) {
    game.transition(bat, "mode", "Dazed", "the firefly flashed");
    bat.timer = DAZED_TICKS;
  }
  game.event("flashed", { dazed: dazed.length });
}

/** @type {(bat: Bat, state: State, game: Glade) => void} */
function steerBat(bat, { player, bats }, game) {
  const { sight, batSpeed } = game.tuning;
  if (bat.mode === "Dazed" && --bat.timer === 0) game.transition(bat, "mode", "Roam", "it came round");
  else if (bat.mode === "Roam" && distance(bat, player) < sight) game.transition(bat, "mode", "Hunt", "it saw a light");
  else if (bat.mode === "Hunt" && distance(bat, player) > sight * 1.5) {
    game.transition(bat, "mode", "Roam", "it lost it");
  }

  if (bat.mode === "Hunt") {
    game.visual.ray("targets", bat.x, bat.y, player.x, player.y);
    pull(bat, player, 0.08);
  }
  if (bat.mode === "Roam" && game.rng("whims").chance(0.02)) pull(bat, randomPlace(game, "whims"), 1);
  for (const other of bats) if (other !== bat && distance(bat, other) < BAT_SPACING) pull(bat, other, -0.1);

  const limit = bat.mode === "Dazed" ? batSpeed / 8 : batSpeed;
  const excess = Math.max(1, Math.sqrt(bat.vx * bat.vx + bat.vy * bat.vy) / limit);
  bat.vx /= excess;
  bat.vy /= excess;
  move(bat, game);
}

/** @type {(state: State, game: Glade) => void} */
function collide(state, game) {
  const { player, embers, bats } = state;
  const ember = embers.find((ember) => distance(ember, player) < 1.5 * REACH);
  if (ember) {
    game.event("gathered", { score: ++state.score });
    Object.assign(ember, randomPlace(game, "embers"));
  }
  game.visual.circle("probes", player.x, player.y, REACH);
  if (game.visual.enabled && player.safe > 0) game.visual.text("probes", `no bat bites for ${player.safe} more ticks`);
  const biter = player.safe === 0 && bats.find((bat) => bat.mode === "Hunt" && distance(bat, player) < REACH);
  if (biter) {
    game.event("bitten", { by: biter.id, lives: --player.lives });
    player.safe = SAFE_TICKS;
  }
  if (player.lives === 0) game.transition(state, "phase", "Lost", "the last life went");
  else if (state.score === game.level.goal) game.transition(state, "phase", "Won", "all the embers are in");
}

/** @type {Definition<State, typeof tuning, typeof level>} */
export const firefly = {
  name: "firefly",
  buttons: { flash: ["Space"] },
  axes: {
    x: { negative: ["Left", "A"], positive: ["Right", "D"] },
    y: { negative: ["Up", "W"], positive: ["Down", "S"] },
  },
  level,
  tuning,
  ranges: { thrust: [0.1, 1], batSpeed: [0.5, 4], sight: [20, 300], flashRadius: [20, 300] },
  help: { sight: "How near a bat must be to start hunting", flashRest: "Ticks between flashes" },
  presets: { hard: { batSpeed: 2.4, sight: 140 } },
  idFields: ["id"],
  machines: ["phase", "bats[*].mode"],

  create: newRound,

  step(state, [input], game) {
    if (state.phase !== "Playing") {
      if (++state.banner === BANNER_TICKS) Object.assign(state, newRound(game));
      return;
    }
    fly(state, input, game);
    for (const bat of state.bats) steerBat(bat, state, game);
    collide(state, game);
  },
};
