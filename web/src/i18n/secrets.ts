/** The server names a kind of secret in English only, such as "a GitHub token". */

const CHINESE_NAMES: Partial<Record<string, string>> = {
  "an AWS access key": "AWS 访问密钥",
  "a GitHub token": "GitHub 令牌",
  "a GitLab token": "GitLab 令牌",
  "a Slack token": "Slack 令牌",
  "a Stripe key": "Stripe 密钥",
  "an Anthropic key": "Anthropic 密钥",
  "an OpenAI key": "OpenAI 密钥",
  "an API key": "API 密钥",
  "a Google API key": "Google API 密钥",
  "an npm token": "npm 令牌",
  "a PyPI token": "PyPI 令牌",
  "a Hugging Face token": "Hugging Face 令牌",
  "a private key": "私钥",
};

/** The name is meant to follow Chinese text, so one that starts with a Latin letter gets a space before it. */
export const secretInChinese = (name: string) => (CHINESE_NAMES[name] ?? "密钥").replace(/^[a-z]/i, " $&");
