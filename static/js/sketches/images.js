/** @param {any[]} _args */
export function draw(..._args) {}
