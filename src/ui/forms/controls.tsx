import type { PropsWithChildren } from "hono/jsx";
import { Fold, Note, Sentences } from "../parts/blocks";
import type { Field, FieldGroup } from "./field";
import type { Draft } from "./submission";

const isSecret = (field: Field) => field.isSecret || field.kind === "password";

/** A problem's message is "path: cause", or several of those. A path may go below a field, or stop above it. */
function faultsOf({ problem }: Draft, fields: Field[]) {
  const labelOf = (word: string) => {
    const field = fields.find(({ name }) => name === word);
    return field ? `“${field.label}”` : word;
  };
  return (problem?.split(/; (?=[\w.]+: )/) ?? []).map((text) => {
    const [, path = "", cause = ""] = /^([^\s:]+): (.*)$/s.exec(text) ?? [];
    const field = fields.find(({ name }) => `${path}.`.startsWith(`${name}.`) || name.startsWith(`${path}.`));
    return { field, text: field ? `${field.label}: ${cause}` : text.replace(/\b[a-z]+_[a-z_]+\b/g, labelOf) };
  });
}

function Control({ field, value, isWrong }: { field: Field; value: string; isWrong: boolean }) {
  const { name, kind, placeholder, isRequired, options = [] } = field;
  const common = {
    id: `field-${name}`,
    name,
    required: isRequired,
    "aria-describedby": `about-${name}`,
    "aria-invalid": isWrong ? ("true" as const) : undefined,
  };
  const typed = {
    ...common,
    placeholder,
    spellcheck: false,
    autocapitalize: "none" as const,
    autocomplete: field.isSecret ? ("off" as const) : undefined,
  };
  switch (kind) {
    case "check":
      return <input {...common} type="checkbox" checked={value !== ""} />;
    case "file":
      return <input {...common} type="file" />;
    case "select":
      return (
        <select {...common}>
          {options.map(([each, label]) => (
            <option value={each} selected={each === value}>
              {label}
            </option>
          ))}
        </select>
      );
    case "lines":
    case "pairs":
    case "prose":
      return (
        <textarea {...typed} rows={3}>
          {value}
        </textarea>
      );
    case "password":
      // A browser must not offer Andante's token as the password of a crawled site.
      return <input {...typed} type={kind} autocomplete={name === "token" ? "current-password" : "new-password"} />;
    default:
      return <input {...typed} type={kind} step={kind === "number" ? "any" : undefined} value={value} />;
  }
}

/** Takes `name:password@` out of a URL, whether or not it was typed with its scheme. */
const withoutPasswords = (text: string) => text.replace(/(^|:\/\/)[^\s/@:]*:[^\s/]*@/g, "$1");

export function FieldBox({ field, draft }: { field: Field; draft: Draft }) {
  const { name, kind, label, hint, width } = field;
  const typed = draft.values[name] ?? "";
  const fault = faultsOf(draft, [field]).find((each) => each.field)?.text;
  const control = (
    <Control
      field={field}
      value={isSecret(field) ? "" : kind === "pairs" ? typed : withoutPasswords(typed)}
      isWrong={!!fault}
    />
  );
  return (
    <div class={`field ${width ?? ""} ${kind === "check" ? kind : ""}`}>
      {kind === "check" && control}
      <label for={`field-${name}`}>{label}</label>
      {kind !== "check" && control}
      <small id={`about-${name}`} class={fault && "fault"} hidden={!fault && !hint}>
        {fault ?? hint}
      </small>
    </div>
  );
}

export const Fields = ({ fields, draft }: { fields: Field[]; draft: Draft }) => (
  <div class="fields">
    {fields.map((field) => (
      <FieldBox field={field} draft={draft} />
    ))}
  </div>
);

type FormProps = PropsWithChildren<{ groups: FieldGroup[]; draft: Draft; label: string; action?: string }>;

export function Form({ groups, draft, label, action, children }: FormProps) {
  const fields = groups.flatMap((group) => group.fields);
  const faults = faultsOf(draft, fields);
  const hasFile = fields.some(({ kind }) => kind === "file");
  const dropped = fields.filter((field) => isSecret(field) && draft.values[field.name]);
  const needsAttention = (field: Field) => dropped.includes(field) || faults.some((fault) => fault.field === field);
  return (
    <form class="card form" method="post" action={action} enctype={hasFile ? "multipart/form-data" : undefined}>
      {draft.problem && (
        <div role="alert">
          <Note tone="bad" title="Something needs mending">
            <Sentences items={faults.map(({ text }) => text)} />
            {dropped.length > 0 && (
              <p>Secrets are never sent back. Fill in again: {dropped.map((each) => each.label).join(", ")}.</p>
            )}
            {hasFile && <small>If you chose a file, choose it again.</small>}
          </Note>
        </div>
      )}
      {groups.map(({ title, fields }) => !title && <Fields fields={fields} draft={draft} />)}
      {groups.some(({ title }) => title) && (
        <div>
          {groups.map(
            ({ title, fields }) =>
              title && (
                <Fold title={title} isOpen={fields.some(needsAttention)}>
                  <Fields fields={fields} draft={draft} />
                </Fold>
              ),
          )}
        </div>
      )}
      <div class="row">
        <button class="button primary" type="submit">
          {label}
        </button>
        {children}
      </div>
    </form>
  );
}

interface FiltersProps {
  fields: Field[];
  values: Draft["values"];
  label?: string;
  action?: string;
}

/** A form on one line, which changes nothing. */
export const Filters = ({ fields, values, label = "Filter", action }: FiltersProps) => (
  <form class="filters" method="get" action={action}>
    {fields.map((field) => (
      <FieldBox field={field} draft={{ values }} />
    ))}
    <button class="button" type="submit">
      {label}
    </button>
  </form>
);
