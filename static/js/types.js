/**
 * The shapes that the server sends. See app/views/ for how each is made.
 *
 * @typedef {Record<string, any>} Settings
 * @typedef {{step: number} & Settings} Change
 * @typedef {"running" | "paused" | "finished" | "diverged" | "failed"} Status
 *
 * @typedef {object} Run
 * @property {string} id
 * @property {Status} status
 * @property {number} step
 * @property {number} created seconds since 1970
 * @property {string | null} name
 * @property {string | null} preset
 * @property {string | null} message why it diverged or failed
 * @property {Settings} settings those now in force
 * @property {Settings} initial_settings
 * @property {Change[]} changes
 * @property {string[]} networks
 * @property {boolean} [editable]
 *
 * @typedef {{step: number, status: Status, real_speed?: number | null, viewers?: number}} Tick
 * @typedef {{classroom: boolean, presenter: boolean, join_url: string | null}} Session
 *
 * @typedef {object} Data
 * @property {"map" | "curve" | "images" | "confusion" | "scatter"} kind
 * @property {string[]} features
 * @property {string[]} classes empty for a regression
 * @property {string} target
 * @property {number} target_mean
 * @property {number} target_scale
 * @property {[number, number] | null} image
 * @property {number} train_examples
 * @property {number} test_examples
 * @property {number} flipped
 * @property {[number, number][]} extent for maps and curves
 * @property {{x: number[][], y: number[], flipped: boolean[]}} points for maps and curves
 *
 * @typedef {object} Layer
 * @property {number} keep
 * @property {string | null} mask "1" is kept; null for the outputs, and before the first step
 * @property {number[]} values
 * @property {number[]} sent the values after dropout
 * @property {number[]} test_values the values with no masks anywhere
 *
 * @typedef {object} Picture
 * @property {number} step
 * @property {number} example
 * @property {number} target
 * @property {Layer[]} layers input, hidden layers, output
 * @property {({scale: number, levels: number[]} | null)[]} weights row by row; null beside a wide layer
 * @property {{first: number, layers: string[][]} | null} strip
 *
 * @typedef {Record<string, number>} Scores
 * @typedef {{step: number, networks: Record<string, {scores: Scores, sketch: any}>}} Portrait
 * @typedef {{step: number[], networks: Record<string, Record<string, number[]>>}} Metrics
 * @typedef {{run: string, page: "lab" | "lesson", step: number | null, view: Record<string, any>}} Stage
 */
export {};
