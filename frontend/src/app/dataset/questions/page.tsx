export { QuestionsPage as default } from "@/questions/questions";
