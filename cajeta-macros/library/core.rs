//! What the rest of the library is built on, and std's options, slices, ranges and iterators.

#[intrinsic]
fn bit_width<T>() -> u32 {}
/// Whether the value is known when the kernel is compiled.
#[intrinsic]
fn is_constant<T>(value: T) -> bool {}
#[intrinsic]
fn zeroed<T>() -> T {}
/// The same bits as another scalar.
#[intrinsic]
fn reinterpret<T, U>(value: T) -> U {}
/// The same scalars in another arrangement.
#[intrinsic]
fn reshape<T, U>(value: T) -> U {}
#[intrinsic]
fn unchecked<A, T>(array: A, index: usize) -> T {}
/// Passes over a NaN.
#[intrinsic]
fn raw_min<T>(a: T, b: T) -> T {}
#[intrinsic]
fn raw_max<T>(a: T, b: T) -> T {}
#[intrinsic]
fn unpack_half(bits: u32) -> f32 {}

/// One of the words that a launch supplies for a resource.
#[intrinsic]
fn word<R>(resource: &R, index: u32) -> u32 {}
/// The same as a pipeline constant.
#[intrinsic]
fn specialised<R>(resource: &R, index: u32) -> u32 {}
/// Whether this is the variant that filters in the shader.
#[intrinsic]
fn emulating() -> bool {}
#[intrinsic]
fn elements<T, R>(texture: &R) -> &[T] {}
#[intrinsic]
fn fetch_texel<S, T, A>(texture: &Texture<S, T>, at: A, level: u32) -> Vector<T, 4> {}
#[intrinsic]
fn load_texel<S, F, A>(image: &Image<S, F>, at: A) -> Vector<F::Texel, 4> {}
#[intrinsic]
fn store_texel<R, A, V>(image: &R, at: A, texel: V) {}
#[intrinsic]
fn sample_level<R, A>(texture: &R, sampler: &Sampler, at: A, level: f32) -> Vec4 {}
#[intrinsic]
fn sample_gradients<R, A, G>(texture: &R, sampler: &Sampler, at: A, dx: G, dy: G) -> Vec4 {}
#[intrinsic]
fn gather_texels<R, A>(texture: &R, sampler: &Sampler, at: A, channel: u32) -> Vec4 {}

pub struct Default;

impl<T> From<T> for T {
    fn from(value: T) -> T {
        value
    }
}

/// rustc allows only those that lose nothing.
impl<T: Primitive, U: Primitive> From<U> for T {
    fn from(value: U) -> T {
        value as T
    }
}

pub fn min<T>(a: T, b: T) -> T {
    a.min(b)
}

pub fn max<T>(a: T, b: T) -> T {
    a.max(b)
}

pub fn swap<T>(a: &mut T, b: &mut T) {
    *a = replace(b, *a);
}

pub fn replace<T>(place: &mut T, value: T) -> T {
    let old = *place;
    *place = value;
    old
}

/// `value` means nothing unless `flag` is set.
pub struct Option<T> {
    flag: bool,
    value: T,
}

pub fn Some<T>(value: T) -> Option<T> {
    Option { flag: true, value }
}

#[constant]
pub fn None<T>() -> Option<T> {
    zeroed()
}

impl<T> Option<T> {
    pub fn is_some(&self) -> bool {
        self.flag
    }

    pub fn is_none(&self) -> bool {
        !self.flag
    }

    pub fn unwrap(self) -> T {
        assert!(self.flag, "called `Option::unwrap()` on a `None` value");
        self.value
    }

    pub fn unwrap_or(self, fallback: T) -> T {
        if self.flag { self.value } else { fallback }
    }

    pub fn unwrap_or_default(self) -> T {
        if self.flag { self.value } else { T::default() }
    }

    pub fn or(self, other: Self) -> Self {
        if self.flag { self } else { other }
    }

    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        if self.flag { other } else { None }
    }

    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        (self.flag & other.flag).then_some((self.value, other.value))
    }

    pub fn take(&mut self) -> Self {
        replace(self, None)
    }
}

impl<T> Option<&T> {
    pub fn copied(self) -> Option<T> {
        if self.flag { Some(*self.value) } else { None }
    }
}

/// The side that `flag` rules out is zero, so that equal results have equal parts.
struct Result<T, E> {
    flag: bool,
    value: T,
    error: E,
}

pub fn Ok<T, E>(value: T) -> Result<T, E> {
    Result { flag: true, value, error: zeroed() }
}

pub fn Err<T, E>(error: E) -> Result<T, E> {
    Result { flag: false, value: zeroed(), error }
}

impl<T, E> Result<T, E> {
    pub fn is_ok(&self) -> bool {
        self.flag
    }

    pub fn is_err(&self) -> bool {
        !self.flag
    }

    pub fn ok(self) -> Option<T> {
        self.flag.then_some(self.value)
    }

    pub fn err(self) -> Option<E> {
        (!self.flag).then_some(self.error)
    }

    pub fn unwrap_or(self, fallback: T) -> T {
        self.ok().unwrap_or(fallback)
    }
}

impl<T> [T] {
    #[intrinsic]
    pub fn len(&self) -> usize {}
    #[intrinsic]
    pub fn iter(&self) -> Iterator<&T> {}
    #[intrinsic]
    pub fn iter_mut(&mut self) -> Iterator<&mut T> {}
    #[intrinsic]
    pub fn chunks(&self, size: usize) -> Iterator<&[T]> {}
    #[intrinsic]
    pub fn windows(&self, size: usize) -> Iterator<&[T]> {}

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn as_slice(&self) -> &[T] {
        self
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        if index < self.len() { Some(&self[index]) } else { None }
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        if index < self.len() { Some(&mut self[index]) } else { None }
    }

    pub fn first(&self) -> Option<&T> {
        self.get(0)
    }

    pub fn last(&self) -> Option<&T> {
        self.get(self.len() - 1)
    }

    pub fn split_at(&self, middle: usize) -> (&[T], &[T]) {
        assert!(middle <= self.len(), "mid > len");
        (&self[..middle], &self[middle..])
    }

    pub fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]) {
        assert!(middle <= self.len(), "mid > len");
        (&mut self[..middle], &mut self[middle..])
    }

    pub fn contains(&self, wanted: &T) -> bool {
        for index in 0..self.len() {
            if self[index] == *wanted {
                return true;
            }
        }
        false
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        swap(&mut self[a], &mut self[b]);
    }

    pub fn reverse(&mut self) {
        for index in 0..self.len() / 2 {
            self.swap(index, self.len() - 1 - index);
        }
    }

    pub fn fill(&mut self, value: T) {
        for index in 0..self.len() {
            self[index] = value;
        }
    }

    pub fn copy_from_slice(&mut self, source: &[T]) {
        let (from, to) = (source.len(), self.len());
        assert!(
            from == to,
            "copy_from_slice: source slice length ({from}) does not match destination slice length ({to})"
        );
        for index in 0..to {
            self[index] = source[index];
        }
    }
}

struct Range<T> {
    start: T,
    end: T,
}

struct RangeInclusive<T> {
    start: T,
    end: T,
}

struct RangeFrom<T> {
    start: T,
}

impl<T> Range<T> {
    pub fn contains(&self, item: &T) -> bool {
        (self.start <= *item) & (*item < self.end)
    }
}

impl<T> RangeInclusive<T> {
    pub fn contains(&self, item: &T) -> bool {
        (self.start <= *item) & (*item <= self.end)
    }
}

/// Only a type: a `for` loop takes the calls that lead to it apart.
struct Iterator<T>;

impl<T> Iterator<T> {
    #[intrinsic]
    pub fn rev(self) -> Self {}
    #[intrinsic]
    pub fn step_by(self, step: usize) -> Self {}
    #[intrinsic]
    pub fn skip(self, count: usize) -> Self {}
    #[intrinsic]
    pub fn take(self, count: usize) -> Self {}
    #[intrinsic]
    pub fn enumerate(self) -> Iterator<(usize, T)> {}
    #[intrinsic]
    pub fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)> {}
}

impl<T> Iterator<&T> {
    #[intrinsic]
    pub fn copied(self) -> Iterator<T> {}
    #[intrinsic]
    pub fn cloned(self) -> Iterator<T> {}
}
