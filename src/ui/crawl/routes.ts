import { createRouter } from "../router";
import { controlRoutes } from "./control";
import { journalRoutes } from "./journal";
import { listRoutes } from "./list";
import { optionsRoutes } from "./options";
import { overviewRoutes } from "./overview";
import { startRoutes } from "./start";

export const crawlRoutes = createRouter().route("/", startRoutes);

for (const routes of [listRoutes, overviewRoutes, controlRoutes, journalRoutes, optionsRoutes])
  crawlRoutes.route("/crawls", routes);
