export { SecretQuestion } from "./SecretQuestion";
