// What the browser keeps for this page. Unlike a cookie, it is not shared with the other ports of the same host.

/** @type {Pick<Storage, "getItem" | "setItem">} */
export const storage = (() => {
  try {
    return localStorage;
  } catch {
    return { getItem: () => null, setItem() {} }; // a browser that blocks cookies has no storage
  }
})();
