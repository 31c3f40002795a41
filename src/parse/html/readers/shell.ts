import { quote } from "../../text";
import type { Attributes } from "../attributes";
import { Caption } from "../caption";
import { HEADING, isMainText, LINK, MAIN, SHADOW, UNSHOWN } from "../regions";
import { countWords, Words } from "../words";
import { isJavaScript } from "./files";

export interface ShellFacts {
  /** The empty element of a page that is nothing without JavaScript. */
  shell?: string;
}

// Where frameworks' starters mount their application.
const MOUNT_ID = /^(root|app|__next|__nuxt|___gatsby|q-app|svelte|ember-app|elm|(react|vue|app|spa)-?(root|app))$/i;
const MOUNT_NAME = /^(app|app-root|[a-z]+-app)$/;
// These custom elements only wrap what the server made.
const WRAPPER_NAME = /^(astro-|turbo-|amp-)/;
const CONTAINERS = new Set(["div", "main", "section"]);
const MEDIA = new Set("img svg video audio iframe frame embed object canvas input select textarea".split(" "));

const LOADING =
  "loading|initiali[sz]ing|lädt|wird geladen|laden|chargement( en cours)?|cargando|carregando|caricamento|ładowanie|загрузка|yükleniyor|読み込み中|加载中|載入中|로딩 중";
const PLACEHOLDER = new RegExp(
  `^\\P{L}*(${LOADING})?\\P{L}*$|(${LOADING})[^.]{0,40}(…|\\.\\.\\.)|please wait|(enable|requires?|needs?|without) javascript|javascript (is )?(required|disabled)`,
  "iu",
);

const MAX_PLACEHOLDER_WORDS = 20;
/** Beside an empty mount point, so many words are a cookie notice rather than the page. */
const MAX_STRAY_WORDS = 50;
/** Under a heading, so many make a page. */
const MIN_PAGE_WORDS = 5;

const isPlaceholder = (text: string) =>
  countWords(text) < MAX_PLACEHOLDER_WORDS &&
  (!/[\p{L}\d]/u.test(text) || (/\p{L}/u.test(text) && PLACEHOLDER.test(text)));

/** A custom element whose content a script will make. Angular marks one that it has already rendered. */
const isComponent = (name: string, attributes: Attributes) =>
  name.includes("-") && !WRAPPER_NAME.test(name) && attributes["ng-version"] === undefined;

/** What stands in the part of the page that should hold its content. */
class Holdings {
  readonly text = new Caption(0);
  /** The text outside headings and menus. */
  readonly prose = new Caption(0);
  /** Those of it that are in `<main>`. Any that came before may yet turn out to be a notice. */
  readonly mainWords = new Words(MAX_STRAY_WORDS);
  hasHeading = false;
  hasLink = false;
  hasMedia = false;
  /** A mount point that holds only a placeholder. */
  mount: string | undefined;
  /** Any other empty element that a script could find and fill. */
  hole: string | undefined;
  /** The custom element that holds the first text. */
  component: string | undefined;
  /** Some text is outside such elements, or in a shadow root that the server made. */
  hasOwnText = false;

  /** No shell holds this much, so nothing more need be noted. */
  get isPage(): boolean {
    return this.mainWords.isFull || this.prose.isFull;
  }
}

/** Tells a page that is empty until a script fills it from one that is merely short. */
export class ShellReader {
  private hasScript = false;
  private content = new Holdings();
  private hasMain = false;
  private hasSurround = false;
  private openMount: { name: string; caption: Caption } | undefined;
  private openHole: string | undefined;
  private openComponent: { name: string; depth: number } | undefined;

  open(name: string, attributes: Attributes, region: number, depth: number): void {
    if (name === "script") this.hasScript ||= isJavaScript(attributes);
    if (region & UNSHOWN && name !== "iframe") return;
    if (region & MAIN && !this.hasMain) {
      this.hasMain = true;
      this.content = new Holdings();
      this.content.hole = "<main>";
    }
    if (this.content.isPage || !isMainText(region, this.hasMain)) return;
    const { id = "", href } = attributes;
    const { content } = this;
    content.hasMedia ||= MEDIA.has(name);
    content.hasLink ||= href !== undefined && (region & LINK) !== 0;
    if (href !== undefined && region & LINK) this.openMount = undefined;
    const isNamedContainer = id !== "" && CONTAINERS.has(name);
    this.openHole = undefined;
    if (!isNamedContainer && name !== "app" && !name.includes("-")) return;
    const label = id ? `#${id}` : `<${name}>`;
    this.openHole = label;
    if (isComponent(name, attributes) && !(region & HEADING)) this.openComponent ??= { name: label, depth };
    if (isNamedContainer ? MOUNT_ID.test(id) : MOUNT_NAME.test(name)) {
      this.openMount ??= { name: label, caption: new Caption(depth) };
    }
  }

  text(text: string, region: number): void {
    this.openMount?.caption.add(text);
    if (!isMainText(region, this.hasMain)) this.hasSurround ||= text.trim() !== "";
    else if (!this.content.isPage) {
      this.content.text.add(text);
      if (!this.content.hasOwnText && text.trim()) {
        this.content.component ??= this.openComponent?.name;
        this.content.hasOwnText = !this.openComponent || (region & SHADOW) !== 0;
      }
      if (region & HEADING) this.content.hasHeading = true;
      else if (this.hasMain || !(region & LINK)) this.content.prose.add(text);
      if (this.hasMain && !(region & HEADING)) this.content.mainWords.add(text);
    }
  }

  endWord(): void {
    this.openMount?.caption.add(" ");
    if (this.content.isPage) return;
    this.content.prose.add(" ");
    this.content.text.add(" ");
    this.content.mainWords.endWord();
  }

  close(depth: number): void {
    this.content.hole ??= this.openHole;
    if (this.openComponent?.depth === depth) this.openComponent = undefined;
    if (this.openMount?.caption.depth !== depth) return;
    const text = this.openMount.caption.read();
    // In any language, a few words and an ellipsis ask the visitor to wait.
    if (isPlaceholder(text) || /^[^.]{0,40}(…|\.\.\.)$/.test(text)) this.content.mount ??= this.openMount.name;
    this.openMount = undefined;
  }

  finish(): ShellFacts {
    return { shell: this.findEmptyElement() };
  }

  private findEmptyElement(): string | undefined {
    const { text, prose, hasHeading, hasLink, hasMedia, mount, hole, component, hasOwnText } = this.content;
    if (!this.hasScript || this.content.isPage) return undefined;
    if (mount)
      return countWords(prose.read()) < (hasHeading ? MIN_PAGE_WORDS : MAX_STRAY_WORDS) ? quote(mount) : undefined;
    const shown = text.read();
    // A heading alone, or a few words alone, is what a component is handed for its slot.
    const isLabel = countWords(prose.read()) < (hasHeading ? 1 : MIN_PAGE_WORDS);
    if (component && isLabel && !hasOwnText && !hasLink && !hasMedia) return quote(component);
    if (hasLink || !isPlaceholder(shown)) return undefined;
    // A page may be all header, or all picture. It then has no room left for a script to fill.
    const hasRoom = shown !== "" || (!hasMedia && (hole !== undefined || !this.hasSurround));
    return hasRoom ? quote(hole ?? "<body>") : undefined;
  }
}
