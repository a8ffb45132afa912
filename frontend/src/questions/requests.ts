import { api, body } from "@/api/client";
import { ofDataset } from "@/api/queries";

export async function addQuestion(id: string, question_text: string) {
  const request = { question_text, fields: [], run: false, wait: true };
  return body(api.POST("/datasets/{dataset_id}/questions", { ...ofDataset(id), body: request }));
}

export const runQuestions = (id: string, rq_ids: string[], use_rag: boolean) =>
  body(api.POST("/datasets/{dataset_id}/runs", { ...ofDataset(id), body: { rq_ids, use_rag } }));
