"""The corpora of unlabelled posts and everyday text, declared as tables. Labels that they have are not used."""

from muted.corpora import layouts
from muted.corpora.table import TRAIN, Table

# fmt: off
TABLES = (
    Table("open2ch", "ja", "Open 2channel Dialogue Corpus (Inaba 2019)", "Apache-2.0",
          {"ranking.zip": TRAIN}, rows=layouts.open2ch, kind="unlabelled"),
    Table("fr-haine2022", "fr", "French tweets found by identity keywords (MickaelDP 2022)", "GPL-3.0",
          {"*.txt": TRAIN}, rows=layouts.tweet_lines, kind="unlabelled"),
    Table("de-potts", "de", "PotTS (Sidarenka 2016)", "MIT",
          {"*.xml": TRAIN}, rows=layouts.potts, kind="unlabelled"),
    Table("cs-facebook-election", "cs", "Facebook comments on the 2023 Czech election (Gottstein)", "none stated",
          {"*.csv": TRAIN}, "comment_text", rows=layouts.czech_comments, kind="unlabelled"),
    Table("uk-tweets", "uk", "Ukrainian tweets for sentiment analysis (Verner)", "none stated",
          {"*.json": TRAIN}, rows=layouts.ukrainian_tweets, kind="unlabelled"),
    Table("id-tweets", "id", "Indonesian sentiment tweets (Ferdiana et al. 2019)", "none stated",
          {"*.csv": TRAIN}, rows=layouts.indonesian_tweets, kind="unlabelled"),
    # What it calls toxic is mostly sarcasm and criticism.
    Table("victsd", "vi", "UIT-ViCTSD (Nguyen et al. 2021)", "none stated",
          {"*.csv": TRAIN}, "Comment", kind="unlabelled"),
    Table("sv-reviews", "sv", "Swedish sentiment sample (Isbister)", "none stated",
          {"*.csv": TRAIN}, kind="unlabelled"),
    Table("nl-politics-tweets", "nl", "Dutch political tweets (Zegelaar 2020)", "none stated",
          {"*.csv": TRAIN}, rows=layouts.dutch_tweets, kind="unlabelled"),
    Table("it-twittiro", "it", "TWITTIRÒ-UD (Cignarella et al. 2019)", "CC BY-SA 4.0",
          {"*.conllu": TRAIN}, rows=layouts.treebank, kind="unlabelled"),
    Table("goemotions", "en", "GoEmotions (Demszky et al. 2020), copy", "Apache-2.0",
          {"*.tsv": TRAIN}, rows=layouts.goemotions, kind="unlabelled"),
    Table("senti4sd", "en", "Senti4SD, Stack Overflow posts (Calefato et al. 2018)", "MIT, text CC BY-SA",
          {"*.csv": TRAIN}, rows=layouts.senti4sd, kind="everyday"),
    Table("medical-mqp", "en", "Medical Question Pairs (McCreery et al. 2020)", "none stated",
          {"mqp.csv": TRAIN}, rows=layouts.question_pairs, kind="everyday"),
)
# fmt: on
