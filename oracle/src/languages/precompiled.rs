//! `bits/stdc++.h`, compiled once for each set of flags. Parsing it is most of a solution's build.

use crate::cache::{Built, cached};
use crate::launch::Launch;
use crate::{Error, Language, Source};

/// Where the compiler finds the precompiled header unfit, or meets the name again, it reads this.
const HEADER: &str = "#include_next <bits/stdc++.h>\n";

/// No compiler says that it used the header, so the macro does.
const PRECOMPILED: &str = "#include <bits/stdc++.h>\n#define BANRYE_PRECOMPILED\n";

/// A folder for `-I`. `None` if the source would not gain by it.
pub(super) fn folder_for(source: &Source, compiler: &Launch) -> Result<Option<Built>, Error> {
    // Only a first include can be precompiled.
    let comes_first = super::pattern(
        r#"\A(?:\s|//.*|/\*(?s:.*?)\*/|#\s*(?:define|pragma).*)*#\s*include\s*[<"]bits/stdc\+\+\.h"#,
    );
    if source.language != Language::Cpp
        || source.forced_header.is_some()
        || !comes_first.is_match(&source.text())
        || !crate::cache::is_kept()
    {
        return Ok(None);
    }
    let ingredients = [&*format!("{:?}", compiler.arguments)];
    let header = Source::new(Language::Cpp, HEADER, "");
    let built = cached(&compiler.program, &header, &ingredients, |site| {
        std::fs::create_dir(site.folder.join("bits"))?;
        site.write("bits/stdc++.h", HEADER)?;
        site.write("all.h", PRECOMPILED)?;
        let arguments = "-c -x c++-header all.h -o bits/stdc++.h.gch";
        site.compile(compiler.clone().words(arguments))
    });
    match built {
        Ok(built) => Ok(Some(built)),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        // The source's own build will say what is wrong.
        Err(_) => Ok(None),
    }
}
