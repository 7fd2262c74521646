// A drag that paints cells. It goes by the board as it lay at the start, for painting makes the board grow.

/** @import { Point, Scene } from "./messages.js" */
import { layoutOf, UNIT } from "./geometry.js";

const STEP = UNIT / 4; // along a quick drag, between two looks at what is under it
const REACH = { hexes: 0.5 * UNIT, squares: 0.7 * UNIT }; // from a centre. The tips of a hex are left out.

/** @typedef {(id: string, goesOn: boolean) => void} Paint */

/**
 * @param {Scene} scene
 * @param {SVGGraphicsElement} board
 * @param {Paint} paint
 */
export function startStroke(scene, board, paint) {
  const layout = layoutOf(scene);
  const toPicture = board.getScreenCTM()?.inverse();
  const painted = new Set();
  /** @type {Point | null} */
  let last = null;

  /** @param {string | null | undefined} id */
  function visit(id) {
    if (!id || painted.has(id)) return;
    paint(id, painted.size > 0);
    painted.add(id);
  }

  /** @param {Point} point */
  function cellAt([x, y]) {
    const distances = [...layout.centres].map(([id, centre]) => ({
      id,
      far: Math.hypot(centre[0] - x, centre[1] - y),
    }));
    const nearest = distances.reduce((one, other) => (other.far < one.far ? other : one));
    return nearest.far <= REACH[scene.grid] ? nearest.id : null;
  }

  /** @param {PointerEvent} event */
  function moveTo(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    if (!last) visit(/** @type {Element} */ (event.target).getAttribute("data-cell"));
    const [fromX, fromY] = last ?? [x, y];
    const steps = Math.ceil(Math.hypot(x - fromX, y - fromY) / STEP);
    for (let step = 1; step <= steps; step++) {
      visit(cellAt([fromX + ((x - fromX) * step) / steps, fromY + ((y - fromY) * step) / steps]));
    }
    last = [x, y];
  }

  return { moveTo };
}
