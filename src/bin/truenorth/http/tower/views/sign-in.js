import { signIn } from "../api.js";
import { h } from "../dom.js";
import { failure, heading, prose } from "../parts.js";
import { go } from "../places.js";

/** @param {Error} [refusal] Why the last token or link did not do. */
export function signInView(refusal) {
  const token = h("input", { id: "token", type: "password", required: true, "data-focus": true, autocomplete: "off" });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    signIn(token.value);
    go(location.hash);
  };
  return h(
    "form",
    { class: "card sign-in", submit },
    heading("Sign in", "See how healthy the ground truth is, and review what agents propose."),
    refusal && failure(refusal),
    h("label", { for: "token" }, "Token"),
    token,
    h("button", "primary", "Sign in"),
    h(
      "p",
      "faint small",
      prose(
        "Whoever manages the store makes one with `truenorth token create NAME`. It is kept until this tab closes.",
      ),
    ),
  );
}
