export { StatusPage as default } from "@/status/status";
