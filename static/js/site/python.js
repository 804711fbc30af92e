/** Fetches Python and the Lab's code, and starts app/browser/host.py. */
import { backoff } from "../state/pace.js";

/**
 * @typedef {object} Build what worker.js, which is written when the site is built, knows of it
 * @property {string} runtime the folder of Pyodide and the packages
 * @property {string} lab the archive of the Lab's own code
 * @property {string} plotly
 * @property {number} bytes of all that is fetched here
 * @property {(options: object) => Promise<any>} loadPyodide
 * @property {unknown} createPyodideModule
 */

const BUILT = "/lab";
export const DATA = "/data";
export const DATABASE = `${DATA}/dropout-lab.sqlite`;

const START = `
import sys
sys.path.insert(0, "${BUILT}")
sys.dont_write_bytecode = True
from dropout_lab.app.browser import orjson
sys.modules["orjson"] = orjson
from dropout_lab.app.browser.bundle import Bundle
from dropout_lab.app.browser.host import Host
Host(Bundle.of_this_build())`;

/**
 * Tries until the file has come whole.
 * @param {string} address
 * @param {(bytes: number) => void} count gets each piece's size, and a negative size when a try fails
 * @param {(problem: string) => void} complain
 */
export async function download(address, count = () => {}, complain = () => {}) {
  for (let tries = 0; ; tries++) {
    const pieces = [];
    try {
      const response = await fetch(address);
      if (!response.ok || !response.body) throw new Error(`${address} is missing from the site.`);
      for (const reader = response.body.getReader(); ; ) {
        const { value } = await reader.read();
        if (!value) return await new Blob(pieces).arrayBuffer();
        pieces.push(value);
        count(value.length);
      }
    } catch (error) {
      count(-pieces.reduce((sum, piece) => sum + piece.length, 0));
      complain(
        error instanceof TypeError ? "The connection was lost." : /** @type {Error} */ (error).message,
      );
      await backoff(tries);
    }
  }
}

/**
 * @param {Build} build
 * @param {(share: number, trouble?: string) => void} report
 * @returns {Promise<{ pyodide: any, host: any }>}
 */
export async function startPython(build, report) {
  let received = 0;
  const get = (/** @type {string} */ address) =>
    download(
      address,
      (bytes) => {
        received += bytes;
        report(received / build.bytes);
      },
      (problem) => report(received / build.bytes, problem),
    );
  const [machine, stdlib, lock, packages] = [
    "pyodide.asm.wasm",
    "stdlib.zip",
    "lock.json",
    "packages.zip",
  ].map((name) => get(`${build.runtime}/${name}`));
  const lab = get(build.lab);

  // Pyodide would fetch its WebAssembly itself, with no second try, and fail on a host that gives it the wrong
  // media type. So it is handed our download.
  const fetchOnline = fetch;
  globalThis.fetch = async (address, options) =>
    String(address).endsWith(".asm.wasm")
      ? new Response(await machine, { headers: { "Content-Type": "application/wasm" } })
      : fetchOnline(address, options);
  const stdLibURL = URL.createObjectURL(new Blob([await stdlib]));
  const indexURL = new URL(`${build.runtime}/`, location.href).href;
  const pyodide = await build.loadPyodide({
    indexURL,
    packageBaseUrl: indexURL,
    stdLibURL,
    lockFileContents: new TextDecoder().decode(await lock),
    createPyodideModule: build.createPyodideModule,
  });
  globalThis.fetch = fetchOnline;
  URL.revokeObjectURL(stdLibURL);

  for (const archive of [packages, lab]) pyodide.unpackArchive(await archive, "zip", { extractDir: BUILT });
  pyodide.FS.mkdir(DATA);
  return { pyodide, host: pyodide.runPython(START) };
}
