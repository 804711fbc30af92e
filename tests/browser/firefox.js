/** A short pass through the pages in Firefox: `node firefox.js PROGRAM ADDRESS`. test_firefox.py runs it. */
import puppeteer from "puppeteer-core";

const [executablePath, home] = process.argv.slice(2);
const firefox = await puppeteer.launch({ browser: "firefox", executablePath });
const seen = { errors: [] };
try {
  const page = await firefox.newPage();
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => seen.errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
  await page.setViewport({ width: 1280, height: 720 });
  const shown = (selector) => page.waitForSelector(selector, { visible: true });
  const text = async (selector) => (await shown(selector)).evaluate((element) => element.textContent);

  await page.goto(`${home}/?speed=null&steps=300&keep=0.7`);
  await shown('#network[data-step="300"]');
  await page.keyboard.press("ArrowLeft");
  seen.crosses = await (await shown('#network[data-step="299"]')).evaluate(
    (figure) => figure.data.find((trace) => trace.name === "dropped").ids,
  );
  await page.click(".more");
  await page.click("[data-opens=runs]");
  await shown("#runs li");
  await page.keyboard.press("Escape");
  await page.click(".tabs [value=ablation]");
  await shown("[data-tab=ablation] [data-part=curve] .js-plotly-plot");

  await page.goto(`${home}/lesson/race`);
  await shown('#scene-race:not(.waiting) [data-step="200"]');
  await page.keyboard.press("2");
  await shown(".pager .next::-p-text(Finish)");
  await page.keyboard.press("PageDown");
  seen.right = await text("#scene-race [data-verdict=right]");
  await page.reload();
  await shown("#scene-race [data-panel=curves] .js-plotly-plot"); // so its scripts have all arrived
  seen.wrong = await text("#scene-race [data-verdict=wrong]");
  seen.tooOld = await page.$eval("#too-old", (warning) => warning.checkVisibility());

  await page.goto(`${home}/experiments?name=maxout`);
  await shown("#result .js-plotly-plot");
} finally {
  await firefox.close();
}
console.log(JSON.stringify(seen));
