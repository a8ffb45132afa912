export { CleaningPage as default } from "@/cleaning/cleaning";
