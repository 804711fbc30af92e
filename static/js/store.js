/** The page's one store. Everything on screen is drawn from `state`, and only `update` changes it. */
/** @import { Data, Metrics, Picture, Portrait, Run, Session, Stage, Tick } from "./types.js" */

export const state = {
  session: /** @type {Session | null} */ (null),
  online: true,
  /** The page shows whatever the presenter shows. */
  following: false,
  stage: /** @type {Stage | null} */ (null),

  run: /** @type {Run | null} */ (null),
  editable: false,
  data: /** @type {Data | null} */ (null),
  tick: /** @type {Tick | null} */ (null),
  metrics: /** @type {Metrics} */ ({ step: [], networks: {} }),
  /** The newest frames, whatever step is being viewed. */
  live: /** @type {{picture?: Picture, portrait?: Portrait}} */ ({}),

  /** The step being viewed; null is the latest. */
  step: /** @type {number | null} */ (null),
  /** The viewed step is moving forward through steps already done. */
  replaying: false,
  example: 0,
  picture: /** @type {Picture | null} */ (null),
  portrait: /** @type {Portrait | null} */ (null),

  mode: /** @type {"train" | "test"} */ ("train"),
  showFull: false,
  measure: /** @type {"loss" | "error"} */ ("loss"),
  showBatchLoss: false,
  panel: /** @type {string | null} */ (null),
  scene: /** @type {string | null} */ (null),
  /** The scene's answer is on show. */
  revealed: false,
  /** Small choices made inside panels, which followers see too. See `share` in panel.js. */
  shared: /** @type {Record<string, any>} */ ({}),
  /** Figures for the lesson's sentences. See `facts` in panel.js. */
  facts: /** @type {Record<string, string | number>} */ ({}),
  /** Counts changes of theme and type size. */
  look: 0,
};

/** @typedef {typeof state} State */
/** @typedef {keyof State} Key */

/** @type {{keys: Key[], react: () => void}[]} */
const watchers = [];

/** @param {Partial<State>} patch */
export function update(patch) {
  const changed = /** @type {Key[]} */ (Object.keys(patch)).filter((key) => state[key] !== patch[key]);
  Object.assign(state, patch);
  for (const { keys, react } of watchers) if (keys.some((key) => changed.includes(key))) react();
}

/**
 * Calls `react` at once whenever one of `keys` changes. To draw, use `draws` in panel.js.
 * @param {Key[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
  watchers.push({ keys, react });
}

/** The step on screen. */
export const viewedStep = () => state.step ?? state.tick?.step ?? 0;

/** Whether the step on screen is moving by itself. */
export const isPlaying = () => (state.step === null ? state.tick?.status === "running" : state.replaying);
