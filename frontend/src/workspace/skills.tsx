import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";

import { api } from "@/api/client";
import type { Broken, Skill } from "@/api/schema";
import { skillQuery, skillsQuery } from "@/api/workspace";
import { useSearch } from "@/lib/address";
import { Badge } from "@/ui/badge";
import { Card } from "@/ui/card";
import { SearchField } from "@/ui/fields";
import { Empty, Loaded, NoMatch } from "@/ui/states";

import { Delete, OpeningRow, PagedList } from "./parts";

const ORIGINS = { package: "Built in", project: "Of the project", profile: "Your own" };

const about = (skill: Skill | Broken) => ("problem" in skill ? skill.problem : skill.description);

export function Skills() {
  const search = useSearch();
  return (
    <Card
      title="Skills"
      hint="Written procedures for kinds of analysis. Only your own can be deleted."
      actions={<SearchField label="Search skills" search={search} />}
    >
      <Loaded query={useQuery(skillsQuery)}>
        {({ skills, broken }) => {
          const all = [...broken, ...skills];
          const found = all.filter((skill) => search.matches(`${skill.name} ${about(skill)}`));
          if (!all.length) return <Empty icon={ListChecks} title="No skills yet" />;
          if (!found.length) return <NoMatch noun="skill" />;
          return (
            <PagedList items={found} noun="Skills">
              {(skill) => <Row key={skill.path} skill={skill} />}
            </PagedList>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Row({ skill }: { skill: Skill | Broken }) {
  const { name, origin, path } = skill;
  const heading = (
    <>
      {name}
      {"problem" in skill ? (
        <Badge tone="danger">Broken</Badge>
      ) : (
        skill.version && <Badge>Version {skill.version}</Badge>
      )}
      <Badge tone={origin === "package" ? "neutral" : "accent"}>{ORIGINS[origin]}</Badge>
    </>
  );
  const remove = origin === "profile" && (
    <Delete
      name={name}
      ends={skillQuery(name).queryKey}
      request={() => api.DELETE("/skills/{skill_name}", { params: { path: { skill_name: name } } })}
    >
      Its folder is deleted, and this cannot be undone.
    </Delete>
  );
  return (
    <OpeningRow id={name} name={heading} about={about(skill)} actions={remove}>
      <p className="px-4 pt-3 font-mono text-xs text-muted last:pb-3">{path}</p>
      {!("problem" in skill) && <Body name={name} />}
    </OpeningRow>
  );
}

const Body = ({ name }: { name: string }) => (
  <Loaded query={useQuery(skillQuery(name))}>
    {({ body }) => <p className="max-w-4xl px-4 py-3 text-[13px] leading-5 whitespace-pre-wrap">{body}</p>}
  </Loaded>
);
