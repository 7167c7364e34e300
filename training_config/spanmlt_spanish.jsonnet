// The multilingual recipe with spaCy's rules for Spanish words. PAOTE_LANGUAGE names another language's.
(import 'spanmlt_multilingual.jsonnet') { default_language: 'es' }
