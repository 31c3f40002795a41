import { type Flaws, noteFlaw } from "../../page/flaws";
import type { Attributes } from "../attributes";
import type { ReferenceList } from "../references";
import { HIDDEN, LABEL, NOSCRIPT, positionOf } from "../regions";

export type FormFlaw = "unnamedControl";

/** Where a search is sent, and the parameter that holds what was typed. */
export interface SearchForm {
  url: string;
  field: string;
}

const CONTROLS = new Set(["input", "select", "textarea", "button"]);
// A browser names the last two by itself.
const NEEDS_NO_NAME = /^(hidden|submit|reset)$/;
const SEARCH_FIELD = /^(q|s|query|search|search_?(query|term|text)|keywords?)$/i;
const MAX_KEPT = 500;

// A blank title is where a script puts a name that the server cannot know, as on a switch for the dark theme.
const hasOwnName = (control: Attributes) =>
  (control.title === "" && control.role === "switch") ||
  ["aria-label", "aria-labelledby", "title", "placeholder", "alt", "value"].some((name) => control[name]?.trim());

function describe(tag: string, control: Attributes): string {
  const known = ["id", "name", "class", "type"].find((name) => control[name]);
  return known ? `<${tag} ${known}="${control[known]}">` : `<${tag}>`;
}

/** Reads forms and their controls. */
export class FormReader {
  hasPassword = false;
  /** Their addresses are still as written. */
  readonly searches: SearchForm[] = [];
  private form: { attributes: Attributes; depth: number } | undefined;
  /** Each stays here unless it turns out to have a label or, if it is the open button, some text. */
  private readonly unnamed: { id: string | undefined; example: string }[] = [];
  private readonly labelled = new Set<string>();
  private buttonDepth: number | undefined;

  constructor(
    private readonly references: ReferenceList,
    private readonly flaws: Flaws<FormFlaw>,
  ) {}

  open(name: string, attributes: Attributes, region: number, depth: number): void {
    if (name === "form") {
      this.form = { attributes, depth };
      this.references.addFile(attributes.action, { kind: "form", position: positionOf(region) });
    } else if (name === "label" && attributes.for) this.labelled.add(attributes.for);
    else if (CONTROLS.has(name)) this.readControl(name, attributes, region, depth);
  }

  text(text: string): void {
    if (this.buttonDepth === undefined || !text.trim()) return;
    this.unnamed.pop();
    this.buttonDepth = undefined;
  }

  close(depth: number): void {
    if (this.buttonDepth === depth) this.buttonDepth = undefined;
    if (this.form?.depth === depth) this.form = undefined;
  }

  finish(): void {
    for (const { id, example } of this.unnamed) {
      if (!id || !this.labelled.has(id)) noteFlaw(this.flaws, "unnamedControl", example);
    }
  }

  private readControl(name: string, control: Attributes, region: number, depth: number): void {
    const type = name === "input" ? (control.type?.toLowerCase() ?? "text") : name;
    this.hasPassword ||= type === "password";
    this.references.addFile(control.formaction, { kind: "form", position: positionOf(region) });
    if (control.name && (type === "search" || type === "text")) this.readSearch(control.name, type);

    const isExempt = NEEDS_NO_NAME.test(type) || control.tabindex === "-1" || region & (HIDDEN | NOSCRIPT | LABEL);
    if (isExempt || hasOwnName(control) || this.unnamed.length >= MAX_KEPT) return;
    this.unnamed.push({ id: control.id, example: describe(name, control) });
    this.buttonDepth = name === "button" ? depth : undefined;
  }

  private readSearch(field: string, type: string): void {
    if (!this.form || this.searches.length >= MAX_KEPT) return;
    const { action = "", method = "get", role } = this.form.attributes;
    const isSearch = type === "search" || role === "search" || SEARCH_FIELD.test(field);
    if (isSearch && method.toLowerCase() !== "post") this.searches.push({ url: action, field });
  }
}
