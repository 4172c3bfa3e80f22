// Uses the animation's controls as a person would, and leaves what it saw in the page as JSON.
// It knows the page's elements, but none of its variables.
(async () => {
  const [canvas, slider, button] = ["canvas", "input", "button"].map((tag) =>
    document.querySelector(tag));
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const picture = () => canvas.toDataURL();
  const changes = async (action) => {
    const before = picture();
    await action();
    return picture() !== before;
  };
  const scrubTo = (frame) => {
    slider.value = frame;
    slider.dispatchEvent(new Event("input"));
  };
  const point = (type, clientX) =>
    canvas.dispatchEvent(new PointerEvent(type, { clientX, clientY: 100, bubbles: true }));
  const press = (key) =>
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  const seen = { title: document.querySelector("h1").textContent, draws: pixels.some(Boolean) };
  seen.plays = await changes(() => pause(300));
  button.click();
  seen.pauses = !(await changes(() => pause(300)));
  seen.scrubs = await changes(() => scrubTo(slider.max));
  seen.lastTime = document.getElementById("time").textContent;
  seen.rotatesByDragging = await changes(() => {
    point("pointerdown", 100);
    point("pointermove", 180);
    point("pointerup", 180);
  });
  seen.restsAfterDragging = !(await changes(() => point("pointermove", 300)));
  seen.rotatesByKey = await changes(() => press("ArrowUp"));
  seen.zooms = await changes(() => canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: -1 })));
  scrubTo(0);
  press(" ");
  seen.resumes = await changes(() => pause(300));
  button.click();
  seen.fetched = performance.getEntriesByType("resource").length;

  const result = document.createElement("pre");
  result.id = "seen";
  result.textContent = JSON.stringify(seen);
  document.body.append(result);
})();
