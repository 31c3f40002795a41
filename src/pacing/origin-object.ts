import { DurableObject } from "cloudflare:workers";

export class OriginObject extends DurableObject<Env> {}
