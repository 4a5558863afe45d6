"use strict";
// Everything typed is a draft in localStorage, one for each cell of the sheet, so that two tabs cannot undo each other.
// A draft remembers which version of its student's row it was typed against; the merge needs that.
// Only HTML that the grader has cleaned goes into innerHTML. All other text goes into text nodes.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const OVERALL = { id: "overall", title: "Comment and adjustment", prompt: "" };
const written = data.questions.filter((question) => question.written);
const checked = data.questions.filter((question) => !question.written);
const questions = [...written, OVERALL, ...checked];
const possible = data.questions.reduce((sum, question) => sum + question.points, 0);
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

window.addEventListener("error", (event) => {
  say(`Something went wrong, and your last change may not be kept: ${event.message}`);
});

// ---- What the browser keeps

const PREFIX = `labutils ${data.folder} `;
const DRAFT = `${PREFIX}draft `;
const recall = (name) => JSON.parse(localStorage.getItem(PREFIX + name));
const remember = (name, value) => localStorage.setItem(PREFIX + name, JSON.stringify(value));
if (!recall("browser")) remember("browser", `b${crypto.getRandomValues(new Uint32Array(2)).join("")}`);

let drafts;

/** Drafts from before the last merged sheet are left out: the page itself now shows what became of them. */
function loadDrafts() {
  const mergedUntil = data.merged[recall("browser")] ?? 0;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT));
  const stored = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter((draft) => draft.time > mergedUntil);
  drafts = new Map(stored.sort((a, b) => a.time - b.time).map((draft) => [`${draft.column} ${draft.uid}`, draft]));
}

/** A time that never goes back, even if the clock does. */
function now() {
  const time = Math.max(Date.now(), (recall("clock") ?? 0) + 1);
  remember("clock", time);
  return time;
}

const basisOf = (student, column) => student.answers[column.split(" ")[0]]?.basis;

/** A draft for an answer that has since changed is not shown. */
function draftOf(student, column) {
  const draft = drafts.get(`${column} ${student.uid}`);
  return draft?.basis === basisOf(student, column) ? draft : undefined;
}

const cell = (student, column) => draftOf(student, column)?.value ?? student.cells[column] ?? "";

function setCell(student, column, value) {
  if (value === cell(student, column)) return;
  const { uid, name, version } = student;
  const draft = { uid, name, version, column, value, basis: basisOf(student, column), time: now() };
  localStorage.setItem(`${DRAFT}${column} ${uid}`, JSON.stringify(draft));
  drafts.set(`${column} ${uid}`, draft);
}

// ---- Marks

const markColumn = (question) => (question === OVERALL ? "adjustment" : question.id);
const commentColumn = (question) => (question === OVERALL ? "comment" : `${question.id} comment`);
const rounded = (number) => String(Math.round(number * 100) / 100);
const queryOf = (student, question) => (question === OVERALL ? student.query : student.answers[question.id].query);

/** The mark that would count, or null while there is none. */
function pointsOf(student, question) {
  const typed = cell(student, question.id);
  if (typed) return Number(typed);
  const answer = student.answers[question.id];
  return answer.unsettled ? null : (answer.automatic ?? null);
}

function totalOf(student) {
  const marks = data.questions.reduce((sum, question) => sum + (pointsOf(student, question) ?? 0), 0);
  return Math.min(Math.max(marks + Number(cell(student, "adjustment")), 0), possible);
}

/** Work that could not be graded is usually handed in again, so it waits for marks only once it has one. */
function isSetAside(student) {
  return student.status !== "graded" && !data.questions.some((question) => cell(student, question.id));
}

function needsMark(student, question) {
  if (question === OVERALL) return Boolean(student.query) && !cell(student, "adjustment");
  return pointsOf(student, question) === null && !isSetAside(student);
}

const unfinished = () => questions.find((other) => data.students.some((someone) => needsMark(someone, other)));

/** Whether Enter stops here: an answer with no mark, or code that was attempted and failed. */
function isWorthStopping(student, question) {
  if (question === OVERALL || needsMark(student, question)) return true;
  const failed = ["not yet", "stopped"].includes(student.answers[question.id].state);
  return failed && !cell(student, question.id) && !$("by-student").checked;
}

/** What was typed as a number, "" for nothing, or null if it cannot be this question's mark. */
function parseMark(typed, question) {
  const text = typed.trim().replace(",", ".");
  if (!text) return "";
  const percent = question === OVERALL && text.endsWith("%");
  const digits = percent ? text.slice(0, -1) : text;
  if (!/^[-+]?(\d+\.?\d*|\.\d+)$/.test(digits)) return null;
  const number = percent ? (Number(digits) * possible) / 100 : Number(digits);
  const [lowest, highest] = question === OVERALL ? [-possible, possible] : [0, question.points];
  return number >= lowest && number <= highest ? rounded(number) : null;
}

// ---- Drawing

let students = data.students;
let student;
let question;
let markOnArrival;
let commentOnArrival;
let reusable = [];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function say(text) {
  $("message").textContent = text;
  $("message").hidden = !text;
}

const nameOf = (someone) => ($("hide-names").checked ? `Student ${students.indexOf(someone) + 1}` : someone.fullName);
const label = (text) => make("p", { className: "label" }, text);
const pieces = (numbers) => numbers.map((number) => JSON.parse($(`piece-${number}`).textContent)).join("");

function drawQuestions() {
  const counted = students.filter((someone) => !isSetAside(someone));
  const tab = (other) => {
    const name = other === OVERALL ? "Overall" : data.project ? other.title : other.id;
    const button = make("button", { title: other.title, onclick: () => choose(other) }, name);
    button.setAttribute("aria-current", other === question);
    const left = counted.filter((someone) => needsMark(someone, other)).length;
    if (other.written) {
      const done = counted.length - left;
      const bar = make("progress", { max: counted.length || 1, value: done, ariaHidden: "true" });
      button.append(make("small", {}, `${done}/${counted.length}`), bar);
    } else if (left) {
      button.append(make("small", { className: "open", title: `${left} to mark` }, left));
    }
    return button;
  };
  const heading = checked.length ? [make("span", { className: "quiet" }, "Partial credit for code:")] : [];
  $("questions").replaceChildren(...[...written, OVERALL].map(tab), ...heading, ...checked.map(tab));
}

function studentButton(someone) {
  const open = needsMark(someone, question);
  const points = question === OVERALL ? totalOf(someone) : pointsOf(someone, question);
  const kind = open ? "open" : cell(someone, markColumn(question)) ? "given" : "quiet";
  const waiting = queryOf(someone, question) ? "!" : "○";
  const text = isSetAside(someone) ? "–" : open ? waiting : rounded(points);
  const button = make(
    "button",
    { tabIndex: someone === student ? 0 : -1, onclick: () => go(someone, question) },
    make("span", { className: "name", title: nameOf(someone) }, nameOf(someone)),
    make("span", { className: `number ${kind}` }, text),
  );
  button.setAttribute("aria-current", someone === student);
  return button;
}

function drawProgress() {
  drawQuestions();
  const unsaved = [...drafts.values()].filter((draft) => draft.time > (recall("saved") ?? 0)).length;
  $("unsaved").textContent = unsaved ? `${unsaved} to save` : drafts.size ? "Sheet saved" : "";
}

function drawAnswer() {
  const whole = student.work.length > 0;
  const showing = whole ? student.uid : "";
  // A project stays as it is, scrolled to the same place, from one part of its rubric to the next.
  if (whole && $("answer").dataset.showing === showing) return;
  $("answer").dataset.showing = showing;
  $("answer").querySelectorAll("iframe").forEach((frame) => URL.revokeObjectURL(frame.src));
  const own = student.answers[question.id]?.pieces ?? [];
  $("answer").innerHTML = pieces(whole ? student.work : own);
  if (!whole && !own.length && question !== OVERALL) $("answer").append(make("p", { className: "quiet" }, "No answer."));
  $("answer").querySelectorAll('a[download="report.pdf"]').forEach(showPdf);
  $("reading").scrollTop = 0;
}

function showPdf(link) {
  const bytes = Uint8Array.from(atob(link.href.split(",")[1]), (character) => character.charCodeAt(0));
  const address = URL.createObjectURL(new Blob([bytes], { type: "application/pdf" }));
  link.parentElement.before(make("iframe", { src: `${address}#navpanes=0&view=FitH`, title: "The student's report" }));
}

function verdict() {
  const answer = student.answers[question.id];
  if (question === OVERALL || question.written || !answer.state) return [];
  const parts = [label("Automatic mark"), make("p", {}, `${answer.automatic} of ${question.points}: ${answer.state}.`)];
  if (answer.hint) parts.push(label("What the student is told"), make("p", { className: "text", innerHTML: answer.hint }));
  if (answer.failed) {
    parts.push(label(answer.failed === "hidden" ? "The hidden check that failed" : "The worksheet's check that failed"));
    if (answer.finding !== answer.hint) parts.push(make("p", { className: "text", innerHTML: answer.finding ?? "" }));
    parts.push(make("div", { innerHTML: question.checks[answer.failed] }));
  }
  return parts;
}

function marksTable() {
  const row = (name, points, outOf) =>
    make("tr", {}, make("td", {}, name), make("td", { className: "number" }, `${points} of ${outOf}`));
  const rows = data.questions.map((other) =>
    row(`${other.id}. ${other.title}`, pointsOf(student, other) ?? "?", other.points),
  );
  return make("table", {}, ...rows, row(make("b", {}, "Total, with any adjustment"), rounded(totalOf(student)), possible));
}

function drawRubric() {
  const named = data.project ? `${question.title}: rubric` : question.written ? "Rubric and model answer" : "Model answer";
  $("rubric-label").textContent = question === OVERALL ? "Adjustments" : named;
  $("rubric").innerHTML =
    question.rubric ??
    "<p>Type <b>-2</b> to take two points off the total, <b>+1</b> for a bonus, or <b>-10%</b> for a tenth of the " +
      "possible points. The student reads the reason.</p>";
  if (question === OVERALL) $(student.work.length ? "rubric" : "verdict").append(marksTable());
}

/** The mark that went with a comment most often, or "" if there is a tie. */
function usualMark(marks) {
  const counts = new Map();
  for (const mark of marks.filter(Boolean)) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const [first, second] = [...counts].sort((a, b) => b[1] - a[1]);
  return first && first[1] !== second?.[1] ? first[0] : "";
}

/** The comments given to others on this question. Each keeps its letter while the question is on show. */
function drawReusable() {
  const used = new Map();
  for (const other of students) {
    const words = cell(other, commentColumn(question));
    const mark = question === OVERALL ? "" : cell(other, question.id);
    if (!words) continue;
    if (!used.has(words)) used.set(words, []);
    used.get(words).push(mark);
  }
  const order = new Set([...reusable.map((comment) => comment.words), ...used.keys()]);
  reusable = [...order].filter((words) => used.has(words)).map((words) => ({ words, mark: usualMark(used.get(words)) }));
  const buttons = reusable.map((comment, place) =>
    make(
      "button",
      { onclick: () => reuse(comment) },
      place < LETTERS.length ? make("kbd", {}, LETTERS[place]) : "",
      make("span", { className: "words" }, comment.words),
      make("b", { className: "number" }, comment.mark),
    ),
  );
  const none = make("p", { className: "quiet" }, "Each comment that you write appears here.");
  $("reusable").replaceChildren(...(buttons.length ? buttons : [none]));
}

function notices() {
  const answer = student.answers[question.id] ?? {};
  const query = queryOf(student, question) ?? "";
  const column = markColumn(question);
  const stale = drafts.get(`${column} ${student.uid}`);
  return [
    student.status === "graded" ? "" : `Not graded: ${student.status}. To count it, give every question a mark.`,
    query.charAt(0).toUpperCase() + query.slice(1),
    answer.earlierComment ? `The comment on the earlier answer was: ${answer.earlierComment}` : "",
    stale && !draftOf(student, column) ? `You gave ${stale.value} before the answer changed.` : "",
  ].filter(Boolean);
}

function drawEntry() {
  const overall = question === OVERALL;
  markOnArrival = cell(student, markColumn(question));
  $("mark-label").textContent = overall ? "Adjustment" : data.project ? question.title : "Mark";
  $("out-of").textContent = overall ? "points" : `of ${question.points}`;
  $("mark").value = markOnArrival;
  $("mark").placeholder = student.answers[question.id]?.automatic ?? "";
  commentOnArrival = cell(student, commentColumn(question));
  $("comment").value = commentOnArrival;
  $("reason").value = cell(student, "reason");
  $("reason-field").hidden = !overall;
  drawHelp(true);
}

function drawHelp(valid) {
  const by = student.answers[question.id]?.by;
  const share = $("mark").value.includes("%") ? `That is ${cell(student, "adjustment")} points.` : "";
  const recorded = by ? `${by} gave ${student.cells[question.id]}.` : share;
  const range =
    question === OVERALL ? "Type points, such as -2, or a share, such as -10%." : `Type a number from 0 to ${question.points}.`;
  $("mark-help").textContent = valid ? recorded : range;
  $("mark-help").classList.toggle("wrong", !valid);
  $("mark").setAttribute("aria-invalid", !valid);
}

function draw() {
  $("title").textContent = question === OVERALL ? question.title : `${question.id}. ${question.title}`;
  $("prompt").innerHTML = question.prompt;
  $("asked").hidden = !question.prompt;
  const place = `${students.indexOf(student) + 1} of ${students.length}${student.late ? " · late" : ""}`;
  $("who").replaceChildren(nameOf(student), make("small", {}, place));
  $("query").textContent = notices().join("\n");
  $("query").hidden = !$("query").textContent;
  $("students").replaceChildren(...students.map(studentButton));
  $("students").children[students.indexOf(student)].scrollIntoView({ block: "nearest", inline: "nearest" });
  $("verdict").replaceChildren(...verdict());
  drawAnswer();
  drawRubric();
  drawReusable();
  drawEntry();
  drawProgress();
}

// ---- What the marker does

function go(toStudent, toQuestion) {
  if (toQuestion !== question) reusable = [];
  [student, question] = [toStudent, toQuestion];
  remember("place", [question.id, student.uid]);
  say("");
  draw();
  $("mark").focus();
  $("mark").select();
}

/** A question opens at its first answer that is worth stopping at. */
function choose(other) {
  const stay = other === OVERALL || $("by-student").checked;
  const first = stay ? student : students.find((someone) => isWorthStopping(someone, other));
  go(first ?? student, other);
}

const step = (list, item, by) => list[(list.indexOf(item) + by + list.length) % list.length];

/** Go on to the next answer that is worth stopping at: down the class, or else along the student's questions. */
function next() {
  const byStudent = $("by-student").checked;
  const places = byStudent
    ? students.flatMap((someone) => [...data.questions, OVERALL].map((other) => [someone, other]))
    : students.map((someone) => [someone, question]);
  const here = places.findIndex(([someone, other]) => someone === student && other === question);
  const stops = ([someone, other]) =>
    byStudent && other === OVERALL ? someone === student : isWorthStopping(someone, other);
  const later = places.slice(here + 1).find(stops);
  const skipped = places.slice(0, here).find((place) => needsMark(...place));
  if (later ?? skipped) {
    go(...(later ?? skipped));
    // A marker who runs on from a student's last question must not type the next one's mark in as a bonus.
    if (byStudent && question === OVERALL && !needsMark(student, question)) {
      $("comment").focus();
      say(`${nameOf(student)} has ${rounded(totalOf(student))} of ${possible}. Comment on the whole, or press Enter.`);
    }
    return;
  }
  go(student, question);
  if (needsMark(student, question)) return say("This is the last one that has no mark.");
  const left = unfinished();
  const more = left && `That is all of ${question.id}. There is more to mark in ${left.id}; or save the sheet.`;
  say(more ?? "Everything is marked. Save the sheet.");
}

function takeEntry() {
  const mark = parseMark($("mark").value, question);
  setCell(student, markColumn(question), mark ?? markOnArrival);
  setCell(student, commentColumn(question), $("comment").value.trim());
  setCell(student, "reason", $("reason").value.trim());
  drawHelp(mark !== null);
  $("students").children[students.indexOf(student)].replaceWith(studentButton(student));
  if (question === OVERALL) document.querySelector("#verdict table, #rubric table").replaceWith(marksTable());
  drawProgress();
}

function reuse(comment) {
  const words = $("comment").value.trim();
  if (!words && comment.mark && $("mark").value === markOnArrival) $("mark").value = comment.mark;
  if (!words.includes(comment.words)) $("comment").value = `${words} ${comment.words}`.trim();
  takeEntry();
  $("mark").focus();
  $("mark").select();
}

/** Whether lost points have no comment, or the comment was written for another mark. */
function needsComment(mark) {
  if (question === OVERALL || mark === "") return false;
  const words = $("comment").value.trim();
  return words ? words === commentOnArrival && mark !== markOnArrival : Number(mark) < question.points;
}

/** Enter leads to whatever the student would still need to be told, and then on. */
function enter(field) {
  const mark = parseMark($("mark").value, question);
  if (mark === null) return $("mark").select();
  if (question === OVERALL && Number(mark) && !cell(student, "reason")) return $("reason").focus();
  if (field === $("mark") && needsComment(mark)) return $("comment").focus();
  next();
}

function keyInMarkBox(event) {
  const actions = {
    ArrowUp: () => go(step(students, student, -1), question),
    ArrowDown: () => go(step(students, student, 1), question),
    "[": () => go(student, step(questions, question, -1)),
    "]": () => go(student, step(questions, question, 1)),
    PageUp: () => $("reading").scrollBy(0, -0.8 * $("reading").clientHeight),
    PageDown: () => $("reading").scrollBy(0, 0.8 * $("reading").clientHeight),
  };
  // Once the box holds no number, the marker is typing a sentence into it by mistake.
  const offered = parseMark($("mark").value, question) === null ? [] : reusable.slice(0, LETTERS.length);
  offered.forEach((comment, place) => (actions[LETTERS[place]] = () => reuse(comment)));
  const shortcut = (event.ctrlKey && !event.altKey) || event.metaKey; // some keyboards need AltGr for a bracket
  if (shortcut || !actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

// ---- The sheet

function csvCell(text) {
  const inert = /^[=+\-@\t\r']/.test(text) && !/^-[\d.]*$/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** A row for each version of a student that drafts were typed against. A dash takes a mark back. */
function sheet(marker, saved) {
  const rows = new Map();
  for (const draft of drafts.values()) {
    const row = rows.get(draft.version) ?? { student: draft.name, version: draft.version, marker, saved };
    rows.set(draft.version, { ...row, [draft.column]: draft.value || "-" });
  }
  const used = [...new Set([...drafts.values()].map((draft) => draft.column))];
  used.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const columns = ["student", ...used, "marker", "saved", "version"];
  const lines = [columns, ...[...rows.values()].map((row) => columns.map((column) => row[column] ?? ""))];
  return lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
}

function save() {
  if (!drafts.size) return say("There is nothing new to save.");
  const unexplained = students.find((someone) => Number(cell(someone, "adjustment")) && !cell(someone, "reason"));
  if (unexplained) {
    go(unexplained, OVERALL);
    $("reason").focus();
    return say("Give the reason for this adjustment, and save again.");
  }
  const marker = $("marker").value.trim();
  if (!marker) {
    $("marker").focus();
    return say("Type your name at the top, so that your marks can be told from others', and save again.");
  }
  const time = now();
  const file = new Blob(["\ufeff", sheet(marker, `${recall("browser")}-${time}`)], { type: "text/csv" });
  const name = `marks-${data.lab}-${marker}`.replace(/[^\p{L}\p{N}_-]+/gu, "_") + ".csv";
  make("a", { href: URL.createObjectURL(file), download: name }).click();
  remember("saved", time);
  drawProgress();
  say(`Downloaded ${name}, with all your marks so far. Send it to whoever runs the grading, for --marks.`);
}

// ---- Start

function applyNames() {
  const hidden = $("hide-names").checked;
  students = hidden ? data.students.toSorted((a, b) => a.shuffled.localeCompare(b.shuffled)) : data.students;
  document.body.classList.toggle("anonymous", hidden);
}

/** Open where a link points, or where unmerged work was left off, or at the first answer to mark. */
function resume() {
  const link = decodeURIComponent(location.hash.slice(1)).match(/^(\w+)\/?(.*)/)?.slice(1);
  const [id, uid] = link ?? (drafts.size ? recall("place") : []);
  const asked = questions.find((other) => other.id === id) ?? unfinished() ?? written[0] ?? checked[0];
  const first = students.find((someone) => needsMark(someone, asked)) ?? students[0];
  go(students.find((someone) => someone.uid === uid) ?? first, asked);
  history.replaceState(null, "", location.pathname);
}

for (const field of [$("mark"), $("reason"), $("comment")]) {
  field.addEventListener("input", takeEntry);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    enter(field);
  });
}
$("mark").addEventListener("keydown", keyInMarkBox);
$("next").addEventListener("click", () => enter($("next")));
$("save").addEventListener("click", save);
$("marker").addEventListener("input", () => remember("marker", $("marker").value));
$("marker").addEventListener("keydown", (event) => {
  if (event.key === "Enter") go(student, question);
});
$("by-student").addEventListener("change", () => {
  remember("by student", $("by-student").checked);
  go(student, question);
});
$("hide-names").addEventListener("change", () => {
  remember("hide names", $("hide-names").checked);
  applyNames();
  go(students.find((someone) => needsMark(someone, question)) ?? students[0], question);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
window.addEventListener("hashchange", resume);
window.addEventListener("storage", (event) => {
  if (!event.key?.startsWith(DRAFT)) return;
  loadDrafts();
  draw();
});

$("marker").value = recall("marker") ?? "";
$("hide-names").checked = recall("hide names") ?? false;
$("by-student").checked = recall("by student") ?? data.project;
loadDrafts();
applyNames();
resume();
