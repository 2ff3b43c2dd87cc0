// The IoU example of the methods page: two intervals whose ends can be moved.
"use strict";

const RESIDUES = 160;
const example = document.getElementById("iou");
const intervals = [{name: "True domain", start: 21, end: 110}, {name: "Call", start: 41, end: 135}];
const lengthOf = ({start, end}) => Math.max(0, end - start + 1);
const along = (residues) => `${(100 * residues) / RESIDUES}%`;

function drawExample() {
  for (const interval of intervals) {
    const {start, end, bar, handles} = interval;
    Object.assign(bar.style, {left: along(start - 1), width: along(lengthOf(interval))});
    bar.textContent = `${interval.name} ${start}–${end}`;
    for (const [side, edge] of [["start", start - 1], ["end", end]]) {
      handles[side].style.left = along(edge);
      handles[side].ariaValueNow = interval[side];
    }
  }
  const [truth, call] = intervals;
  const shared = lengthOf({start: Math.max(truth.start, call.start), end: Math.min(truth.end, call.end)});
  const either = lengthOf(truth) + lengthOf(call) - shared;
  const isMatch = 2 * shared >= either || (lengthOf(truth) === 1 && shared === 1);
  example.querySelector("output").replaceChildren(
    `IoU = ${shared} shared / ${either} in either = `, h("b", {}, fraction(shared / either)), " ",
    isMatch ? h("span.mark.leader", {}, "✓ Match") : h("span.mark.behind", {}, "× No match"));
}

function addHandle(track, interval, side) {
  const move = (residue) => {
    const [lowest, highest] = side === "start" ? [1, interval.end] : [interval.start, RESIDUES];
    interval[side] = Math.min(highest, Math.max(lowest, residue));
    drawExample();
  };
  const handle = h("span.handle", {
    role: "slider", tabindex: 0, "aria-label": `${interval.name} ${side}`, "aria-valuemin": 1, "aria-valuemax": RESIDUES,
    onpointerdown: ({pointerId}) => handle.setPointerCapture(pointerId),
    onpointermove: ({pointerId, clientX}) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const {left, width} = track.getBoundingClientRect();
      move(Math.round((RESIDUES * (clientX - left)) / width) + (side === "start" ? 1 : 0));
    },
    onkeydown: (event) => {
      const step = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key];
      if (!step) return;
      event.preventDefault();
      move(interval[side] + step);
    },
  });
  track.append(handle);
  return handle;
}

example.querySelectorAll(".track").forEach((track, position) => {
  const interval = intervals[position];
  interval.bar = track.querySelector(".bar");
  interval.handles = {start: addHandle(track, interval, "start"), end: addHandle(track, interval, "end")};
});
drawExample();
