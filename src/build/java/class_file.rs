//! As much of a class file as says whether the JVM can start it. The format is chapter 4 of the
//! Java Virtual Machine Specification.

const MAGIC: &[u8] = b"\xCA\xFE\xBA\xBE";
/// From this version on, `main` need not be public or static, nor take arguments.
const JAVA_25: u16 = 69;

const PUBLIC: u16 = 0x1;
const PRIVATE: u16 = 0x2;
const STATIC: u16 = 0x8;
const INTERFACE: u16 = 0x200;
const ABSTRACT: u16 = 0x400;

const TAKES_STRINGS: &[u8] = b"([Ljava/lang/String;)V";
const TAKES_NOTHING: &[u8] = b"()V";

#[derive(Debug)]
pub struct Class {
    /// Its package is part of it, with slashes.
    pub name: String,
    /// Its superclass and its interfaces.
    pub parents: Vec<String>,
    /// The name of the file that it was compiled from, if the compiler says.
    pub source_file: Option<Vec<u8>>,
    pub is_interface: bool,
    pub is_kotlin: bool,
    /// Whether the launcher can make an instance of it.
    pub can_be_constructed: bool,
    /// The `main` that it declares itself.
    pub main: Option<Main>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Main {
    Instance,
    Static,
}

impl Class {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut unread = Unread(bytes.strip_prefix(MAGIC)?);
        let _minor_version = unread.u16()?;
        let version = unread.u16()?;
        let pool = unread.constant_pool()?;
        let access = unread.u16()?;
        let name = pool.class_name(unread.u16()?)?;
        let mut parents = Vec::from_iter(pool.class_name(unread.u16()?));
        for _ in 0..unread.u16()? {
            parents.push(pool.class_name(unread.u16()?)?);
        }
        let _fields = unread.members(&pool)?;
        let methods = unread.members(&pool)?;
        let has_constructor = methods.iter().any(Member::is_plain_constructor);
        Some(Self {
            name,
            parents,
            source_file: unread.source_file(&pool).map(Vec::from),
            is_interface: access & INTERFACE != 0,
            is_kotlin: pool.0.contains(&Constant::Text(b"Lkotlin/Metadata;")),
            can_be_constructed: has_constructor && access & ABSTRACT == 0,
            main: methods.iter().filter_map(|m| m.as_main(version)).max(),
        })
    }
}

/// A field or a method.
struct Member<'a> {
    access: u16,
    name: &'a [u8],
    descriptor: &'a [u8],
}

impl Member<'_> {
    fn is_plain_constructor(&self) -> bool {
        self.name == b"<init>" && self.descriptor == TAKES_NOTHING && self.access & PRIVATE == 0
    }

    fn as_main(&self, version: u16) -> Option<Main> {
        let is_static = self.access & STATIC != 0;
        let is_startable = if version >= JAVA_25 {
            self.access & PRIVATE == 0 && [TAKES_STRINGS, TAKES_NOTHING].contains(&self.descriptor)
        } else {
            self.access & PUBLIC != 0 && is_static && self.descriptor == TAKES_STRINGS
        };
        if self.name != b"main" || !is_startable {
            return None;
        }
        Some(if is_static {
            Main::Static
        } else {
            Main::Instance
        })
    }
}

#[derive(PartialEq)]
enum Constant<'a> {
    Text(&'a [u8]),
    /// A class, by the index of its name.
    Class(u16),
    Other,
}

struct ConstantPool<'a>(Vec<Constant<'a>>);

impl<'a> ConstantPool<'a> {
    fn text(&self, index: u16) -> Option<&'a [u8]> {
        match self.0.get(usize::from(index))? {
            Constant::Text(text) => Some(text),
            _ => None,
        }
    }

    fn class_name(&self, index: u16) -> Option<String> {
        match self.0.get(usize::from(index))? {
            Constant::Class(name) => Some(String::from_utf8_lossy(self.text(*name)?).into_owned()),
            _ => None,
        }
    }
}

/// The bytes that are still to be read.
struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    fn u32(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(self.take(4)?.try_into().ok()?))
    }

    fn constant_pool(&mut self) -> Option<ConstantPool<'a>> {
        let count = usize::from(self.u16()?);
        // Indices start at 1.
        let mut pool = vec![Constant::Other];
        while pool.len() < count {
            let tag = self.take(1)?[0];
            pool.push(self.constant(tag)?);
            // A long or a double takes two indices.
            if tag == 5 || tag == 6 {
                pool.push(Constant::Other);
            }
        }
        Some(ConstantPool(pool))
    }

    fn constant(&mut self, tag: u8) -> Option<Constant<'a>> {
        let length = match tag {
            1 => {
                let length = self.u16()?;
                return self.take(length.into()).map(Constant::Text);
            }
            7 => return self.u16().map(Constant::Class),
            8 | 16 | 19 | 20 => 2,
            15 => 3,
            3 | 4 | 9..=12 | 17 | 18 => 4,
            5 | 6 => 8,
            _ => return None,
        };
        self.take(length)?;
        Some(Constant::Other)
    }

    fn members(&mut self, pool: &ConstantPool<'a>) -> Option<Vec<Member<'a>>> {
        let mut members = Vec::new();
        for _ in 0..self.u16()? {
            members.push(Member {
                access: self.u16()?,
                name: pool.text(self.u16()?)?,
                descriptor: pool.text(self.u16()?)?,
            });
            self.skip_attributes()?;
        }
        Some(members)
    }

    fn source_file(&mut self, pool: &ConstantPool<'a>) -> Option<&'a [u8]> {
        for _ in 0..self.u16()? {
            let (name, length) = (pool.text(self.u16()?)?, self.u32()?);
            if name == b"SourceFile" {
                return pool.text(self.u16()?);
            }
            self.take(length as usize)?;
        }
        None
    }

    fn skip_attributes(&mut self) -> Option<()> {
        for _ in 0..self.u16()? {
            let _name = self.u16()?;
            let length = self.u32()?;
            self.take(length as usize)?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A class `A` with one method, called `main`.
    fn class_file(version: u16, access: u16, descriptor: &[u8]) -> Vec<u8> {
        let numbers = |numbers: &[u16]| numbers.iter().flat_map(|n| n.to_be_bytes()).collect();
        let text = |text: &[u8]| [&[1, 0, text.len() as u8], text].concat();
        let parts: [Vec<u8>; 8] = [
            MAGIC.to_vec(),
            numbers(&[0, version, 5]),
            text(b"A"),
            vec![7, 0, 1],
            text(b"main"),
            text(descriptor),
            numbers(&[0, 2, 0, 0, 0]),
            numbers(&[1, access, 3, 4, 0]),
        ];
        parts.concat()
    }

    #[test]
    fn the_forms_of_main_depend_on_the_version() {
        for (version, access, descriptor, main) in [
            (61, PUBLIC | STATIC, TAKES_STRINGS, Some(Main::Static)),
            (61, STATIC, TAKES_STRINGS, None),
            (61, PUBLIC, TAKES_NOTHING, None),
            (JAVA_25, STATIC, TAKES_NOTHING, Some(Main::Static)),
            (JAVA_25, 0, TAKES_NOTHING, Some(Main::Instance)),
            (JAVA_25, PRIVATE, TAKES_NOTHING, None),
            (JAVA_25, PUBLIC, b"(I)V", None),
        ] {
            let class = Class::parse(&class_file(version, access, descriptor)).unwrap();
            assert_eq!((class.name.as_str(), class.main), ("A", main));
        }
    }

    #[test]
    fn a_file_that_is_cut_short_is_no_class() {
        let bytes = class_file(JAVA_25, 0, TAKES_NOTHING);
        for length in 0..bytes.len() {
            assert!(Class::parse(&bytes[..length]).is_none());
        }
    }
}
