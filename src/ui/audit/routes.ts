import { createRouter } from "../router";
import { exportRoutes } from "./exports";
import { findingListRoutes } from "./finding-list";
import { findingRoutes } from "./findings";
import { redirectRoutes } from "./redirects";
import { ruleRoutes } from "./rules";
import { urlRoutes } from "./url";
import { urlListRoutes } from "./urls";

export const auditRoutes = createRouter().route("/rules", ruleRoutes);

for (const routes of [findingRoutes, findingListRoutes, urlListRoutes, urlRoutes, redirectRoutes, exportRoutes]) {
  auditRoutes.route("/crawls", routes);
}
