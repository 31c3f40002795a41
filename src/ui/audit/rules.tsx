import { RULES } from "../../audit/rules";
import { GROUPS } from "../../audit/rules/rule";
import { Card, Fold, Heading } from "../parts/blocks";
import { showPage } from "../parts/layout";
import { createRouter } from "../router";
import { RuleAdvice, SeverityBadge } from "./finding-parts";

export const ruleRoutes = createRouter();

const GROUP_TITLES: Record<string, string> = {
  hreflang: "hreflang",
  robots: "robots.txt",
  structured: "Structured data",
  urls: "URLs",
};

ruleRoutes.get("/", (c) =>
  showPage(
    c,
    { title: "Audit rules" },
    <>
      <Heading
        title="Audit rules"
        lead={`The ${RULES.length} things that Andante looks for, why each matters, and how to fix it.`}
      />
      {GROUPS.map((group) => (
        <Card title={GROUP_TITLES[group] ?? group.replace(/^./, (first) => first.toUpperCase())}>
          <div>
            {RULES.filter((rule) => rule.group === group).map((rule) => (
              <Fold title={rule.title} end={<SeverityBadge severity={rule.severity} />}>
                <RuleAdvice rule={rule} />
              </Fold>
            ))}
          </div>
        </Card>
      ))}
    </>,
  ),
);
