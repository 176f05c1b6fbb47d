// What every staff page does.
import { post } from "./site.js";

document.querySelector("#sign-out").addEventListener("click", async () => {
  await post("/staff/sign-out").catch(() => {});
  location.reload();
});
