// What people call their columns, channels and folders, in the commonest languages of research.

/** Without case, accents or punctuation. */
export const plainName = (name: string): string =>
  name
    .slice(0, 200)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')

const anyOf = (words: string): string => words.trim().split(/\s+/).map(plainName).join('|')

export const SUBJECT_WORDS = anyOf(`
  subject subj sbj sub participant ppt pp patient pat pt person pers user volunteer individual donor animal mouse rat
  speaker proband versuchsperson vp vpn teilnehmer sujet personne sujeto paciente participante persona soggetto
  paziente partecipante sujeito pessoa proefpersoon deelnemer deltagare deltager pacjent uczestnik badany hasta denek
  katılımcı испытуемый пациент участник субъект 被试 受试者 患者 病人 被験者 参加者 피험자 환자`)
export const SESSION_WORDS = anyOf(`
  session sess ses visit day night week wave timepoint sitzung besuch tag séance visite jour sesión visita día sessione
  sessão sessie сессия визит 会话`)
export const RECORDING_WORDS = anyOf(`
  recording record rec run take scan block file filename aufnahme messung datei enregistrement fichier grabación archivo
  registrazione запись файл`)
export const COUNTER_WORDS = anyOf(`
  trial repetition rerepetition rep epoch window segment frame counter sequence seq series instance item order
  durchgang versuch wiederholung essai ensayo intento repetición prova tentativa проба 试次 試行`)
const LABEL_WORDS = anyOf(`
  label class target classlabel klasse classe clase etiqueta étiquette etichetta rótulo klasa класс метка 标签 类别 ラベル
  クラス 레이블`)
const OUTCOME_WORDS = anyOf(`
  y stimulus stim condition diagnosis dx outcome annotation activity gesture stage category truth groundtruth prediction`)
const TRIGGER_WORDS = anyOf('status trigger trig trg ttl marker mark event eventmarker sti stim sync photodiode')
const FACT_WORDS = anyOf(`
  age sex gender height weight bmi handedness hand side site centre center hospital clinic device scanner cohort split subset comment note
  job occupation education race ethnicity country region alter
  geschlecht größe gewicht sexe taille poids edad sexo peso altura età sesso leeftijd geslacht возраст пол 年龄 性别`)
const TIME_WORDS = anyOf(
  'time timestamp datetime seconds date onset zeit datum temps tiempo fecha tempo tijd время 时间 時間',
)

const NUMBER_WORDS = anyOf('id ids no nr num number nummer numéro code name idx index key uid номер 编号 番号')
const numbered = (words: string): RegExp => new RegExp(`^((id|no|nr)(de|du|del)?)?(${words})(${NUMBER_WORDS})?$`, 'u')

export const LABEL_IN_ANY_LANGUAGE = new RegExp(`^(${LABEL_WORDS})s?$`, 'u')

const MEANINGS = {
  subject: numbered(`(${SUBJECT_WORDS})(s|en)?|[psu]id|mrn|usubjid`),
  /** A subject in some tables, and an arm of the study in others. */
  group: numbered('(group|domain|gruppe|groupe|grupo|gruppo)s?'),
  /** A subject if it repeats. */
  id: /^(id|identifier)$/,
  session: numbered(SESSION_WORDS),
  recording: numbered(RECORDING_WORDS),
  counter: numbered(`${COUNTER_WORDS}|case|sample|row|line`),
  outcome: new RegExp(
    `^(?!y\\d)(re|true|pred|predicted|orig|original|raw|old|new|binary)?(${LABEL_WORDS}|${OUTCOME_WORDS})s?(${NUMBER_WORDS}|int|str|enc|encoded|true|pred|type|value|\\d)?$`,
    'u',
  ),
  trigger: new RegExp(`^(${TRIGGER_WORDS})s?(channel|ch|code|id|value|in)?\\d*$`, 'u'),
  time: new RegExp(`^(start|end|unix)?(${TIME_WORDS})(s|sec|seconds|ms|us|ns)?$`, 'u'),
  unit: /^(units?|einheit|unite|unidad|unita)$/,
  fact: new RegExp(`^(${FACT_WORDS})(id|years|yrs|cm|kg)?$`, 'u'),
}
/** A `key` is the id of something, which may be the person. */
export type Meaning = keyof typeof MEANINGS | 'key'

const ALL_MEANINGS = Object.entries(MEANINGS) as [Meaning, RegExp][]

/** `StudyID` and `RID`, but not `lipid`. */
const endsInId = (name: string): boolean => /[-_ .]id$/i.test(name) || /\p{Ll}I[Dd]$|^\p{Lu}{1,2}ID$/u.test(name)

export function meaningOf(name: string): Meaning | undefined {
  const plain = plainName(name)
  return ALL_MEANINGS.find(([, words]) => words.test(plain))?.[0] ?? (endsInId(name) ? 'key' : undefined)
}

/** For a channel, which `stim` triggers and does not label. */
export const namesTrigger = (name: string): boolean => MEANINGS.trigger.test(plainName(name))

/** These also stand for pulse pressure, prothrombin time and the like. */
export const isAmbiguous = (name: string): boolean => /^(pp|pt|ppt|pat|vp)$/.test(plainName(name))

export const namesPartOfData = (name: string): boolean =>
  /^(train(ing)?|test(ing)?|val(id(ation)?)?|dev|raw|data|eeg|ieeg|meg|emg|ecg|anat|func)$/i.test(name)

const COHORT_WORDS = anyOf('normal abnormal healthy control ctl ctrl patient hc pd ad mci case sick ill well')
const CONDITION_WORDS = anyOf(`
  walk walking run running sit sitting stand standing lie lying jump rest task left right up down open closed yes no pos neg
  positive negative sleep wake fall eo ec eyesopen eyesclosed morning noon afternoon evening
  benign malignant tumor tumour cancer covid pneumonia`)
const COHORT = new RegExp(`^(${COHORT_WORDS})s?$`)
const CLASS_WORDS = new RegExp(`^(${COHORT_WORDS}|${CONDITION_WORDS})s?$`)

/** A class that is a kind of person. */
export const isCohort = (name: string): boolean => COHORT.test(plainName(name))

/** Whether a folder or a part of a name is likelier a class than a person. */
export const soundsLikeClass = (name: string): boolean => CLASS_WORDS.test(plainName(name))
