import { createRouter } from "../router";
import { fillingRoutes } from "./filling";
import { listRoutes } from "./list";
import { recordRoutes } from "./record";
import { settingsRoutes } from "./settings";
import { siteRoutes } from "./site";
import { withdrawingRoutes } from "./withdrawing";

export const indexNowRoutes = createRouter();

// `/new` must come before `/:id`.
for (const routes of [listRoutes, settingsRoutes, siteRoutes, fillingRoutes, withdrawingRoutes, recordRoutes])
  indexNowRoutes.route("/", routes);
