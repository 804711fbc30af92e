/**
 * The experiments API's answers; app/experiments/schemas.py describes each field.
 * @typedef {{name: string, title: string, question: string, values_label: string | null, own_settings: boolean}} Kind
 * @typedef {{seed: number, test_error: number | null, link: string | null, no_run: string | null}} Point
 * @typedef {{mean: number | null, low: number | null, high: number | null}} Interval
 * @typedef {Interval & {label: string, points: Point[]}} Condition
 * @typedef {Interval & {condition: string, baseline: string, verdict: string | null}} Difference
 * @typedef {object} Result
 * @property {string} question
 * @property {string} metric
 * @property {Condition[]} conditions
 * @property {Difference[]} differences
 * @property {string[]} conclusion
 * @property {string[]} notes
 * @property {string} command
 * @property {{data: any[], layout: any}} figure
 * @typedef {{id: string, name: string, status: string, setup: string}} Listed
 * @typedef {Listed & {progress: number, problem: string | null, editable: boolean, result: Result}} Experiment
 */
export {};
