// Added to a report's page by test_html.py: uses it as a person would, and writes down what shows.
const textsOf = selector => [...document.querySelectorAll(selector)].map(item => item.textContent);
const named = (selector, text) =>
  [...document.querySelectorAll(selector)].find(item => item.textContent === text);
const widthOf = name => named(".frame", name).getBoundingClientRect().width /
  named(".frame", "all").getBoundingClientRect().width;
const seen = {
  status: textsOf("#status-name, #reason"),
  statusIsFirst: document.getElementById("status").offsetTop <
    document.getElementById("graph").offsetTop,
  frames: textsOf(".frame"),
  table: textsOf("#rows .name"),
  width: widthOf("render"),
  elements: document.querySelectorAll("img, script").length,
};

named(".frame", "render").click();
seen.zoomed = { frames: textsOf(".frame"), width: widthOf("render") };
document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
seen.afterEscape = textsOf(".frame");

Object.assign(document.getElementById("search"), { value: "PARS" })
  .dispatchEvent(new Event("input"));
seen.search = { frames: textsOf(".match"), matched: textsOf("#matched"),
                table: textsOf("#rows .name") };

named("#views button", "Threads").click();
seen.threads = textsOf("#rows .name");
document.documentElement.textContent = JSON.stringify(seen);
