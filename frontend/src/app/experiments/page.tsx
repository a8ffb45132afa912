export { Experiments as default } from "@/experiments/experiments";
