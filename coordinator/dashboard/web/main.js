// Asks the coordinator how things are, again and again, and shows it.
import { byId, note, show } from "./dom.js";
import { resultHeading, summaryView } from "./result.js";
import { Stream, legend } from "./stream.js";
import { clusterLine, graphTable, inOrder, jobTable, workerTable } from "./tables.js";

const POLL_MS = 500;
const PATIENCE_MS = 10000;

const main = document.querySelector("main");
let stream = new Stream(byId("stream"));
let feed = null;
const chosen = { job: null, output: null }; // By the user. Otherwise the latest job is shown.
let resultShown = null;

// The token is kept for this tab and this port alone, which a cookie would not be.
function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
}

async function ask(path, query) {
  const token = sessionStorage.getItem("token");
  const answer = await fetch(`feed/${path}?${new URLSearchParams(query)}`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!answer.ok) throw Object.assign(new Error(await answer.text()), { status: answer.status });
  return answer.json();
}

function choose(job, output = null) {
  Object.assign(chosen, { job, output });
  render();
}

async function renderResult(job) {
  const output = job && (job.outputs.includes(chosen.output) ? chosen.output : job.outputs[0]);
  const key = job ? `${job.id} ${output}` : "";
  if (key === resultShown) return;
  resultShown = key;
  const body = !job ? [note("The scores of a finished job appear here.")] :
    await ask("result", { job: job.id, output }).then(summaryView, (error) => {
      if (!error.status) resultShown = null; // No answer, so ask again.
      return [note(error.message)];
    });
  if (key === resultShown)
    show(byId("result"), resultHeading(job, output, (name) => choose(job.id, name)), ...body);
}

function render() {
  if (!feed) return;
  const done = feed.jobs.filter((job) => job.state === "done" && job.outputs.length > 0);
  const picked = done.find((job) => job.id === chosen.job);
  byId("version").textContent = feed.version;
  show(byId("cluster"), ...clusterLine(feed));
  show(byId("workers"), workerTable(feed));
  show(byId("jobs"), jobTable(feed.jobs, picked || done[0], choose));
  show(byId("graphs"), graphTable(feed.graphs));
  const { id } = picked || feed.jobs[0] || {};
  stream.draw(inOrder(feed), stream.range(feed, Number(byId("window").value), id));
  renderResult(picked || done[0]);
}

function tell(trouble) {
  Object.assign(byId("trouble"), { textContent: trouble, hidden: !trouble });
  main.classList.toggle("stale", Boolean(trouble));
}

function take(next) {
  if (feed && feed.instance !== next.instance) {
    feed = null; // The coordinator was restarted, and its clock and counts with it.
    stream = new Stream(byId("stream"));
    return;
  }
  feed = next;
  stream.add(feed.spans);
  tell("");
  main.hidden = false;
  render();
}

function askForToken() {
  tell(sessionStorage.getItem("token") ? "That is not the token." : "");
  sessionStorage.removeItem("token");
  main.hidden = true;
  byId("login").hidden = false;
  byId("token").focus();
}

async function poll() {
  try {
    if (!document.hidden) take(await ask("cluster", { spans: feed ? feed.spans_ever : 0 }));
  } catch (error) {
    if (error.status === 401) return askForToken();
    tell(`No answer from the coordinator (${error.message}). Trying again.`);
  }
  setTimeout(poll, POLL_MS);
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value.trim());
  byId("login").reset();
  byId("login").hidden = true;
  poll();
};
byId("window").onchange = render;
window.onresize = render;
byId("legend").append(...legend());
takeTokenFromLink();
poll();
