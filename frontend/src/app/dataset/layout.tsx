export { DatasetFrame as default } from "@/dataset/frame";
