import { useQuery } from "@tanstack/react-query";
import { Table2 } from "lucide-react";

import { api } from "@/api/client";
import { ofDataset } from "@/api/queries";
import type { Column, Connection } from "@/api/schema";
import { connectionsQuery, type Table, tablesQuery } from "@/api/workspace";
import { datasetHref, useSearch } from "@/lib/address";
import { count } from "@/lib/format";
import { ButtonLink } from "@/ui/button";
import { Card } from "@/ui/card";
import { SearchField } from "@/ui/fields";
import { Scroller } from "@/ui/scroller";
import { Empty, Loaded, NoMatch } from "@/ui/states";

import { Delete, OpeningRow, PagedList } from "./parts";

export function Tables() {
  const search = useSearch();
  return (
    <>
      <Card
        title="Tables"
        hint="Each dataset, under the name that SQL knows it by."
        actions={<SearchField label="Search tables, columns" search={search} />}
      >
        <TableList matches={search.matches} />
      </Card>
      <Card title="Connections" hint="Other databases, which are only ever read.">
        <Loaded query={useQuery(connectionsQuery)}>
          {(connections) => (
            <>
              {!connections.length && (
                <p className="p-4 text-[13px] text-muted">
                  None yet. Add one on the command line, with <code className="text-ink">datamind connect</code>.
                </p>
              )}
              <ul className="divide-y">
                {connections.map((connection) => (
                  <ConnectionRow key={connection.name} connection={connection} matches={search.matches} />
                ))}
              </ul>
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

interface Filtered {
  matches: (text: string) => boolean;
}

const TableList = ({ database, matches }: Filtered & { database?: string }) => (
  <Loaded query={useQuery(tablesQuery(database))}>
    {(all) => {
      const found = all.filter(({ name, columns }) => matches(name) || columns.some((column) => matches(column.name)));
      if (!all.length) {
        return (
          <Empty
            icon={Table2}
            title="No tables yet"
            action={!database && <ButtonLink href="/">Add a dataset</ButtonLink>}
          />
        );
      }
      if (!found.length) return <NoMatch noun="table" />;
      return (
        <PagedList items={found} noun="Tables" param={database && "inner"}>
          {(table) => <TableRow key={table.name} table={table} />}
        </PagedList>
      );
    }}
  </Loaded>
);

function TableRow({ table: { name, database, dataset_id, filename, row_count, columns } }: { table: Table }) {
  const about = [typeof row_count === "number" && count(row_count, "row"), count(columns.length, "column"), filename];
  const actions = dataset_id && (
    <>
      <ButtonLink href={datasetHref("profile", dataset_id)} aria-label={`Dataset of ${name}`}>
        Dataset
      </ButtonLink>
      <Delete
        name={name}
        ends={[dataset_id]}
        request={() => api.DELETE("/datasets/{dataset_id}", ofDataset(dataset_id))}
      >
        This deletes the dataset {filename}, with its questions, findings and reports. Your own file stays where it is.
      </Delete>
    </>
  );
  return (
    <OpeningRow
      id={database ? `${database}.${name}` : name}
      name={name}
      about={about.filter(Boolean).join(" · ")}
      actions={actions}
    >
      <Columns table={name} columns={columns} />
    </OpeningRow>
  );
}

function noteOn({ references, unique, labels }: Column) {
  if (references) return `Refers to ${references.join(".")}`;
  return unique ? "No two rows share a value" : labels.join(", ");
}

const Columns = ({ table, columns }: { table: string; columns: Column[] }) => (
  <Scroller label={`Columns of ${table}`} className="max-h-96">
    <table className="data-table">
      <thead className="sticky top-0 bg-page">
        <tr>
          <th>Column</th>
          <th>Type</th>
          <th className="w-3/5 min-w-56">Values</th>
        </tr>
      </thead>
      <tbody>
        {columns.map((column) => (
          <tr key={column.name}>
            <th scope="row">{column.name}</th>
            <td className="font-mono text-xs text-muted">{column.type}</td>
            <td className="text-muted">{noteOn(column)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  </Scroller>
);

function ConnectionRow({ connection: { name, url }, matches }: Filtered & { connection: Connection }) {
  const request = () => api.DELETE("/connections/{connection_name}", { params: { path: { connection_name: name } } });
  const remove = (
    <Delete name={`the connection ${name}`} ends={tablesQuery(name).queryKey} request={request}>
      DataMind forgets how to reach it. The database itself is not touched.
    </Delete>
  );
  return (
    <OpeningRow id={name} param="database" name={name} about={url} actions={remove}>
      <TableList database={name} matches={matches} />
    </OpeningRow>
  );
}
