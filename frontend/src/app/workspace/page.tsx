export { WorkspacePage as default } from "@/workspace/workspace";
