import { useQuery } from "@tanstack/react-query";
import { FileText, FileUp } from "lucide-react";
import { useDropzone } from "react-dropzone";

import { api } from "@/api/client";
import type { DocumentInfo, Excerpt } from "@/api/schema";
import { chunksQuery, documentsQuery, passagesQuery } from "@/api/workspace";
import { setParams, useParam, useSearch } from "@/lib/address";
import { bytes, count, moment } from "@/lib/format";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Form, Input, SearchField } from "@/ui/fields";
import { Empty, Loaded, NoMatch } from "@/ui/states";

import { DropCover, SentFiles } from "./drop";
import { useFiles } from "./files";
import { Delete, OpeningRow, PagedList, Quotation } from "./parts";

const placed = (source: string, { page, heading }: Excerpt) =>
  [source, page ? `page ${page}` : heading].filter(Boolean).join(" · ");

export function Documents() {
  const documents = useQuery(documentsQuery);
  const search = useSearch();
  const { files, send } = useFiles({ onlyDocuments: true });
  const zone = useDropzone({ onDrop: send, noClick: true, noKeyboard: true });
  const actions = (
    <div className="flex gap-2 max-sm:w-full">
      <SearchField label="Filter by name" search={search} />
      <Button look="primary" icon={FileUp} onClick={zone.open}>
        Upload
      </Button>
    </div>
  );
  return (
    <div {...zone.getRootProps()} className="relative grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
      <input {...zone.getInputProps()} aria-label="Documents to add" className="absolute" />
      {zone.isDragActive && <DropCover title="Drop to add">Markdown, text or PDF</DropCover>}
      <Card title="Documents" hint="Markdown, text and PDF." actions={actions}>
        <SentFiles files={files} className="border-b py-2 pr-2 pl-4" />
        <Loaded query={documents}>
          {(all) => {
            const found = all.filter(({ name }) => search.matches(name));
            if (!all.length) {
              return (
                <Empty icon={FileText} title="No documents yet">
                  Drop a policy, a manual or a data dictionary here. The chat answers from it, and cites it.
                </Empty>
              );
            }
            if (!found.length) return <NoMatch noun="document" />;
            return (
              <PagedList items={found} noun="Documents">
                {(document) => <Row key={document.id} document={document} />}
              </PagedList>
            );
          }}
        </Loaded>
      </Card>
      <PassageSearch />
    </div>
  );
}

function Row({ document: { id, name, chunks, size_bytes, updated_at } }: { document: DocumentInfo }) {
  const remove = (
    <Delete
      name={name}
      ends={chunksQuery(id).queryKey}
      request={() => api.DELETE("/documents/{document_id}", { params: { path: { document_id: id } } })}
    >
      The chat will no longer answer from it. Your own file stays where it is.
    </Delete>
  );
  return (
    <OpeningRow
      id={id}
      name={name}
      about={`${count(chunks, "chunk")} · ${bytes(size_bytes)} · ${moment(updated_at)}`}
      actions={remove}
    >
      <Chunks document={id} />
    </OpeningRow>
  );
}

const Chunks = ({ document }: { document: string }) => (
  <Loaded query={useQuery(chunksQuery(document))}>
    {(chunks) => (
      <PagedList items={chunks} noun="Chunks" param="inner">
        {(chunk, place) => <Quotation key={place} source={placed(`Chunk ${place + 1}`, chunk)} text={chunk.text} />}
      </PagedList>
    )}
  </Loaded>
);

function PassageSearch() {
  const wanted = useParam("find");
  const found = useQuery({ ...passagesQuery(wanted), enabled: !!wanted });
  return (
    <Card title="Search inside them" hint="By words and by meaning, as the chat does.">
      <Form role="search" className="flex gap-2 p-4" onSubmit={(text) => setParams({ find: text("find").trim() })}>
        <Input
          type="search"
          name="find"
          aria-label="Search the documents"
          placeholder="A question, or a few words"
          defaultValue={wanted}
        />
        <Button type="submit" busy={found.isFetching}>
          Search
        </Button>
      </Form>
      {wanted && (
        <div className="border-t">
          <Loaded query={found}>
            {({ passages }) =>
              passages.length ? (
                <ul aria-label="Passages" className="divide-y">
                  {passages.map((passage, place) => (
                    <Quotation key={place} source={placed(passage.document, passage)} text={passage.text} />
                  ))}
                </ul>
              ) : (
                <NoMatch noun="passage" />
              )
            }
          </Loaded>
        </div>
      )}
    </Card>
  );
}
