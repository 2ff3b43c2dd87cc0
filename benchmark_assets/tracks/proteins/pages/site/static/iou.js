// The IoU example of the methods page: two intervals whose ends can be moved.
"use strict";

const RESIDUES = 160;
const iouExample = document.getElementById("iou");
// Either end may pass the other, so that an interval can be opened again wherever it was closed.
const iouIntervals = [{name: "True domain", ends: [21, 110]}, {name: "Call", ends: [41, 135]}];
const boundsOf = ({ends}) => ({start: Math.min(...ends), end: Math.max(...ends)});
const isStart = ({ends}, which) => (ends[0] <= ends[1]) === (which === 0);
const lengthOf = ({start, end}) => Math.max(0, end - start + 1);
const along = (residues) => `${(100 * residues) / RESIDUES}%`;

function drawExample() {
  for (const interval of iouIntervals) {
    const {name, ends, bar, handles} = interval;
    const {start, end} = boundsOf(interval);
    Object.assign(bar.style, {left: along(start - 1), width: along(lengthOf({start, end}))});
    bar.textContent = `${name} ${start}–${end}`;
    handles.forEach((handle, which) => {
      handle.style.left = along(isStart(interval, which) ? start - 1 : end);
      handle.ariaLabel = `${name} ${isStart(interval, which) ? "start" : "end"}`;
      handle.ariaValueNow = ends[which];
    });
  }
  const [truth, call] = iouIntervals.map(boundsOf);
  const shared = lengthOf({start: Math.max(truth.start, call.start), end: Math.min(truth.end, call.end)});
  const either = lengthOf(truth) + lengthOf(call) - shared;
  const isMatch = shared / either >= Number(iouExample.dataset.minIou) || (lengthOf(truth) === 1 && shared === 1);
  iouExample.querySelector("output").replaceChildren(
    `IoU = ${shared} shared / ${either} in either = `, h("b", {}, fraction(shared / either)), " ",
    isMatch ? h("span.mark.leader", {}, "✓ Match") : h("span.mark.behind", {}, "× No match"));
}

function addHandle(track, interval, which) {
  const move = (residue) => {
    interval.ends[which] = Math.min(RESIDUES, Math.max(1, residue));
    drawExample();
  };
  const handle = h("span.handle", {
    role: "slider", tabindex: 0, "aria-valuemin": 1, "aria-valuemax": RESIDUES,
    onpointerdown: ({pointerId}) => handle.setPointerCapture(pointerId),
    onpointermove: ({pointerId, clientX}) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const {left, width} = track.getBoundingClientRect();
      move(Math.round((RESIDUES * (clientX - left)) / width) + (isStart(interval, which) ? 1 : 0));
    },
    onkeydown: (event) => {
      const step = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key];
      if (!step) return;
      event.preventDefault();
      move(interval.ends[which] + step);
    },
  });
  track.append(handle);
  return handle;
}

iouExample.querySelectorAll(".track").forEach((track, position) => {
  const interval = iouIntervals[position];
  interval.bar = track.querySelector(".bar");
  interval.handles = interval.ends.map((_, which) => addHandle(track, interval, which));
});
drawExample();
