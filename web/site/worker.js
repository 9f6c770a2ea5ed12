// Restores the demo's animations, which would hold up the page's own thread for a second or two.

import load, { demo_animation } from "./retrace.js";

onmessage = async ({ data: module }) => {
  await load({ module_or_path: module });
  for (let number = 0, stored; (stored = demo_animation(number)); number++) postMessage({ number, stored });
  close();
};
